#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>

#include <sluice/json/concepts.hpp>
#include <sluice/json/detail/document.hpp>
#include <sluice/json/detail/reader.hpp>
#include <sluice/json/errors.hpp>

namespace sluice::json {

struct ReadOptions {
  /// How many arrays and objects may enclose one another, from 1 to 1024.
  std::size_t max_depth = 128;
};

template <class T>
class Result;

/// Reads UTF-8 text, which needs no padding and is not kept. A bad document gives an error and throws nothing.
template <class T>
Result<T> parse(std::string_view text, ReadOptions options = {});

/// A T, or the reason that the document did not hold one.
template <class T>
class [[nodiscard]] Result {
 public:
  explicit operator bool() const noexcept { return !error_; }

  // These need a value to be there.
  T& operator*() & noexcept { return *value_; }
  const T& operator*() const& noexcept { return *value_; }
  T operator*() && { return std::move(*value_); }
  T* operator->() noexcept { return &*value_; }
  const T* operator->() const noexcept { return &*value_; }

  // These throw the error if there is one.
  T& value() & {
    throw_if_failed();
    return *value_;
  }
  const T& value() const& {
    throw_if_failed();
    return *value_;
  }
  T value() && { return std::move(value()); }

  /// Needs an error to be there.
  const ParseError& error() const noexcept { return *error_; }

 private:
  friend Result parse<T>(std::string_view text, ReadOptions options);
  Result() = default;

  void throw_if_failed() const {
    if (error_) throw ParseError(*error_);
  }

  std::optional<T> value_;
  std::optional<ParseError> error_;
};

template <class T>
Result<T> parse(std::string_view text, ReadOptions options) {
  static_assert(Readable<T>,
                "JSON cannot read this type or one inside it: use a plain struct that owns its data, or specialise "
                "json::Mapping.");
  Result<T> result;
  if constexpr (Readable<T>) {
    detail::Failure failure;
    detail::Document document;
    if (!document.parse(text, options.max_depth, failure) ||
        !detail::read_new(document.root(), result.value_, failure)) {
      result.value_.reset();
      result.error_.emplace(failure.error());
    }
  }
  return result;
}

}  // namespace sluice::json
