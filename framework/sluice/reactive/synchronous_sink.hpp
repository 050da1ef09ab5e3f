#pragma once

#include <sluice/reactive/context.hpp>
#include <sluice/reactive/detail/item_queue.hpp>
#include <sluice/reactive/error.hpp>

#include <optional>

namespace sluice {

namespace detail {

/// What one call of a `handle` or `generate` callback has asked for.
struct Round {
  /// Throws IllegalStateError if there is an element already.
  void next(Item item);
  void end(std::optional<Error> failure = std::nullopt) noexcept;

  HeldItem element;
  std::optional<Error> error;
  /// Emits the element that the callback was given, instead of a new one.
  bool passes = false;
  bool ends = false;
};

}  // namespace detail

/// Takes at most one element, and then perhaps the end, during one call of a `handle` or `generate` callback.
/// It is not valid after that call.
template <class T>
class SynchronousSink {
 public:
  explicit SynchronousSink(detail::Round& round) noexcept : round_(&round) {}

  void next(T value) const { round_->next(detail::Item::of(value)); }
  void complete() const noexcept { round_->end(); }
  void error(Error failure) const noexcept { round_->end(std::move(failure)); }

 private:
  detail::Round* round_;
};

}  // namespace sluice
