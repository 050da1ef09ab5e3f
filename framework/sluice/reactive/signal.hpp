#pragma once

#include <sluice/reactive/detail/traits.hpp>
#include <sluice/reactive/error.hpp>
#include <sluice/reactive/signal_type.hpp>

#include <optional>

namespace sluice {

/// An element, an error or completion, as a value.
template <class T>
class Signal {
  using Value = detail::Element<T>;

 public:
  using value_type = T;

  static Signal next(Value value) {
    return Signal(std::optional<Value>(std::in_place, std::move(value)), std::nullopt);
  }
  static Signal failure(Error error) { return Signal(std::nullopt, std::move(error)); }
  static Signal complete() { return Signal(std::nullopt, std::nullopt); }

  SignalType type() const noexcept {
    if (value_) return SignalType::on_next;
    return error_ ? SignalType::on_error : SignalType::on_complete;
  }

  bool is_on_next() const noexcept { return type() == SignalType::on_next; }
  bool is_on_error() const noexcept { return type() == SignalType::on_error; }
  bool is_on_complete() const noexcept { return type() == SignalType::on_complete; }

  /// These throw std::bad_optional_access for a signal of another type.
  const Value& get() const { return value_.value(); }
  Value& get() { return value_.value(); }
  const Error& error() const { return error_.value(); }

 private:
  Signal(std::optional<Value> value, std::optional<Error> error) : value_(std::move(value)), error_(std::move(error)) {}

  std::optional<Value> value_;
  std::optional<Error> error_;
};

}  // namespace sluice

template <class T>
inline constexpr bool sluice::detail::is_copyable<sluice::Signal<T>> = is_copyable<Element<T>>;
