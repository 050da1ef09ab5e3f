#pragma once

#include <sluice/http/status.hpp>
#include <sluice/reactive/error.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sluice::detail {

/// What is wrong with a request so far. It is capped, so that a large bad body cannot get a larger answer.
class FieldErrors {
 public:
  bool empty() const noexcept { return errors_.empty(); }
  std::size_t size() const noexcept { return errors_.size(); }
  bool full() const noexcept { return errors_.size() >= 100; }
  bool mentions(std::string_view field) const noexcept;

  void add(std::string_view field, std::string_view message);

  // These put the errors from number `first` on inside a member, a map's entry or an element.
  void in_member(std::size_t first, std::string_view name);
  void in_entry(std::size_t first, std::string_view key);
  void in_element(std::size_t first, std::size_t index);

  std::vector<FieldError> take() noexcept { return std::move(errors_); }
  /// The 400 that lists them.
  Error take_error();

 private:
  std::vector<FieldError> errors_;
};

/// Why a handler will not be called. The 400s of its parameters add up; any other error replaces them and is final.
class Refusal {
 public:
  void add(const Error& error);

  explicit operator bool() const noexcept { return error_.has_value(); }
  bool is_final() const noexcept { return final_; }
  const Error& error() const noexcept { return *error_; }

 private:
  std::optional<Error> error_;
  bool final_ = false;
};

}  // namespace sluice::detail
