#pragma once

#include <sluice/reactive/detail/ref.hpp>

#include <concepts>
#include <exception>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <typeinfo>
#include <utility>
#include <vector>

namespace sluice {

namespace detail {

template <class T>
class MonoState;

/// The exception behind an Error.
struct Thrown : Counted {
  /// Null if the exception does not derive from std::exception.
  virtual const std::exception* exception() const noexcept = 0;
  [[noreturn]] virtual void rethrow() const = 0;
  /// The steps of a pipeline that it has passed, if they were recorded.
  virtual const char* trail() const noexcept { return ""; }
};

template <class E>
struct NotYetThrown final : Thrown {
  explicit NotYetThrown(E&& e) : value(std::move(e)) {}
  const std::exception* exception() const noexcept override { return &value; }
  [[noreturn]] void rethrow() const override { throw E(value); }
  E value;
};

}  // namespace detail

/// A failure as a value: an exception that is cheap to copy, and is made and matched without being thrown.
class Error {
 public:
  /// From an exception object. One that was caught by a base class keeps its real type.
  template <class E>
    requires std::derived_from<std::remove_cvref_t<E>, std::exception>
  Error(E&& exception) : thrown_(keep<std::remove_cvref_t<E>>(std::forward<E>(exception))) {}

  /// A std::runtime_error with this message.
  explicit Error(const std::string& message) : Error(std::runtime_error(message)) {}

  /// The exception that is being handled.
  static Error current() noexcept;

  /// The exception, if it is an `E` or derives from it. It lives as long as any copy of this Error.
  template <class E>
  const E* as() const noexcept {
    if constexpr (std::is_same_v<E, Error>) {
      return this;
    } else if (const std::exception* exception = thrown_->exception()) {
      if constexpr (std::is_class_v<E>) return dynamic_cast<const E*>(exception);
      return nullptr;
    } else {
      try {
        rethrow();
      } catch (const E& match) {
        return &match;
      } catch (...) {
        return nullptr;
      }
    }
  }

  template <class E>
  bool is() const noexcept {
    return as<E>() != nullptr;
  }

  const char* what() const noexcept;
  [[noreturn]] void rethrow() const;

  /// One line for a log: the message, then the steps recorded by `checkpoint` or `hooks::on_operator_debug`.
  std::string describe() const;

  /// For operators: the same exception, with one more step on its trail or with another error's trail.
  Error after_passing(const std::string& step) const;
  Error with_trail_of(const Error& other) const;

 private:
  // It holds a blank Error, which is smaller than an optional one and draws no false -Wmaybe-uninitialized from GCC.
  template <class T>
  friend class detail::MonoState;
  struct Blank {};
  explicit Error(Blank /*tag*/) noexcept {}
  bool is_blank() const noexcept { return !thrown_; }

  explicit Error(detail::Ref<const detail::Thrown> thrown) noexcept : thrown_(std::move(thrown)) {}

  template <class Kept, class E>
  static detail::Ref<const detail::Thrown> keep(E&& exception) {
    if (typeid(exception) != typeid(Kept)) {
      if (auto whole = if_being_handled(exception)) return whole;
      // A copy of this base would lose the message too.
      if constexpr (std::is_same_v<Kept, std::exception>) return Error(std::string(exception.what())).thrown_;
    }
    return detail::make_ref<detail::NotYetThrown<Kept>>(Kept(std::forward<E>(exception)));
  }

  static detail::Ref<const detail::Thrown> if_being_handled(const std::exception& exception) noexcept;

  detail::Ref<const detail::Thrown> thrown_;
};

/// Something took longer than it was allowed.
struct TimeoutError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// More arrived than was asked for, or than a bounded buffer holds.
struct OverflowError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A value that had to be there was not.
struct NoSuchElementError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A scheduler is full, or has shut down.
struct RejectedError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// An object was used in a way that its state does not allow.
struct IllegalStateError : std::logic_error {
  using std::logic_error::logic_error;
};

/// A second element came where only one was allowed.
struct TooManyElementsError : std::out_of_range {
  using std::out_of_range::out_of_range;
};

/// `retry_when` gave up.
class RetryExhaustedError : public std::runtime_error {
 public:
  RetryExhaustedError(std::int64_t retries, Error cause);

  /// The last attempt's error.
  const Error& cause() const noexcept { return cause_; }

 private:
  Error cause_;
};

/// Several errors that were held back until the end.
class CompositeError : public std::runtime_error {
 public:
  explicit CompositeError(std::vector<Error> errors);

  const std::vector<Error>& errors() const noexcept { return errors_; }

 private:
  std::vector<Error> errors_;
};

namespace detail {

/// Errors that are held back. Any past the first 256 are logged instead.
class ErrorList {
 public:
  void add(Error error);
  bool empty() const noexcept { return errors_.empty(); }
  /// The only one, or a CompositeError.
  Error combined() const;

 private:
  std::vector<Error> errors_;
};

/// Logs an error that nobody can receive.
void drop_error(const Error& error) noexcept;

/// Runs a user callback whose failure has nowhere to go.
template <class F>
void call_or_drop_error(F&& call) noexcept {
  try {
    std::forward<F>(call)();
  } catch (...) {
    drop_error(Error::current());
  }
}

}  // namespace detail
}  // namespace sluice
