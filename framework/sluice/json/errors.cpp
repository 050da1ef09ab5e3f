#include <sluice/json/errors.hpp>

#include <string>

namespace sluice::json {
namespace {

constexpr std::string_view after_path = ": ";

}  // namespace

ParseError::ParseError(std::string_view path, std::string_view reason)
    : std::runtime_error(std::string(path).append(path.empty() ? "" : after_path).append(reason)),
      path_size_(path.size()) {}

std::string_view ParseError::reason() const noexcept {
  return path_size_ == 0 ? what() : what() + path_size_ + after_path.size();
}

}  // namespace sluice::json
