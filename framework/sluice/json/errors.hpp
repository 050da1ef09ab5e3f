#pragma once

#include <cstddef>
#include <stdexcept>
#include <string_view>

namespace sluice::json {

/// A document is not JSON, or not of the shape asked for. `what()` reads "items[2].price: expected a number";
/// it is one short line of valid UTF-8, fit to show to whoever sent the document.
class ParseError : public std::runtime_error {
 public:
  ParseError(std::string_view path, std::string_view reason);

  /// "items[2].price"; empty for a syntax error and for a fault in the outermost value.
  std::string_view path() const noexcept { return {what(), path_size_}; }

  /// "expected a number"
  std::string_view reason() const noexcept;

 private:
  std::size_t path_size_;
};

/// A value has no JSON form: an enum value without a name, a year past 9999, or a `Value` nested too deeply.
class WriteError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace sluice::json
