#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <sluice/json/errors.hpp>

namespace sluice::json::detail {

/// Why reading stopped. The path is built on the way out, innermost step first, so a good document pays nothing.
/// Every step returns false, for the reader to return in turn.
class Failure {
 public:
  [[gnu::cold]] bool because(std::string_view reason);

  /// Takes the reason from the exception being handled, which came from a Mapping. Rethrows std::bad_alloc and
  /// anything that is not a std::exception.
  [[gnu::cold]] bool because_of_exception();

  [[gnu::cold]] bool in_member(std::string_view name);
  [[gnu::cold]] bool in_element(std::size_t index);

  ParseError error() const;

 private:
  bool prepend(std::string_view step);

  std::string path_;
  std::string reason_;
  bool path_is_cut_ = false;
};

inline constexpr std::string_view repeated_key = "appears more than once";
inline constexpr std::string_view missing_member = "missing required member";

}  // namespace sluice::json::detail
