#include <sluice/http/form_data.hpp>

namespace sluice {

std::optional<std::string> FormData::find(std::string_view name) const {
  for (const auto& field : fields) {
    if (field.first == name) return field.second;
  }
  return std::nullopt;
}

std::vector<std::string> FormData::all(std::string_view name) const {
  std::vector<std::string> values;
  for (const auto& field : fields) {
    if (field.first == name) values.push_back(field.second);
  }
  return values;
}

const UploadedFile* FormData::file(std::string_view name) const noexcept {
  for (const UploadedFile& upload : files) {
    if (upload.name == name) return &upload;
  }
  return nullptr;
}

}  // namespace sluice
