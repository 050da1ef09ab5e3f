#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sluice {

struct UploadedFile {
  /// The form field's.
  std::string name;
  /// As the client gave it, less any folders and control characters.
  std::string filename;
  std::string content_type;
  std::string content;
};

/// A submitted form, decoded and held in memory.
struct FormData {
  /// The first value under this name.
  std::optional<std::string> find(std::string_view name) const;
  std::vector<std::string> all(std::string_view name) const;
  /// The first file under this name, or null.
  const UploadedFile* file(std::string_view name) const noexcept;

  /// Names and values, in the order they were sent.
  std::vector<std::pair<std::string, std::string>> fields;
  /// A file input that was left empty is not among them.
  std::vector<UploadedFile> files;
};

}  // namespace sluice
