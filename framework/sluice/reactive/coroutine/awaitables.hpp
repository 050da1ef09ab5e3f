#pragma once

#include <sluice/reactive/coroutine/element_reader.hpp>
#include <sluice/reactive/coroutine/frame.hpp>
#include <sluice/reactive/flux.hpp>

#include <optional>

namespace sluice {
namespace detail {

template <class T>
struct [[nodiscard]] OptionalOf {
  Mono<T> mono;
};

template <class T>
struct [[nodiscard]] NextOf {
  ElementReader* reader;
};

template <class T>
std::optional<T> take_optional(Frame& frame) {
  HeldItem& value = frame.result();
  std::optional<T> taken = value ? std::optional<T>(std::in_place, value.item().take<T>()) : std::nullopt;
  value.reset();
  return taken;
}

/// Gives a Mono's value as an optional. One that is at hand is taken without a subscription.
template <class T>
class OptionalAwaiter {
 public:
  OptionalAwaiter(Frame& frame, Mono<T> mono) noexcept : frame_(frame), mono_(std::move(mono)) {}

  bool await_ready() noexcept {
    ready_ = mono_.state().ready_value();
    return ready_ != nullptr && frame_.may_continue();
  }

  void await_suspend(std::coroutine_handle<> /*self*/) {
    // With its value at hand it still has to let others run, and an empty Mono is the shortest wait.
    frame_.wait_for(ready_ != nullptr ? empty_source() : std::move(mono_).source());
  }

  std::optional<Element<T>> await_resume() {
    if (ready_ != nullptr) return std::optional<Element<T>>(std::in_place, std::move(*ready_));
    return take_optional<Element<T>>(frame_);
  }

 private:
  Frame& frame_;
  Mono<T> mono_;
  Element<T>* ready_ = nullptr;
};

/// Gives a Mono's value, which must be there unless it is a `Mono<void>`.
template <class T>
class ValueAwaiter : public OptionalAwaiter<T> {
 public:
  ValueAwaiter(Frame& frame, Mono<T> mono, Where where) noexcept
      : OptionalAwaiter<T>(frame, std::move(mono)), where_(where) {}

  T await_resume() {
    [[maybe_unused]] auto value = OptionalAwaiter<T>::await_resume();
    if constexpr (!std::is_void_v<T>) {
      if (!value) throw_awaited_empty(where_);
      return std::move(*value);
    }
  }

 private:
  Where where_;
};

template <class T>
struct NextAwaiter {
  bool await_ready() const noexcept { return false; }
  void await_suspend(std::coroutine_handle<> /*self*/) const noexcept { frame->wait_for(*reader); }
  std::optional<T> await_resume() const { return take_optional<T>(*frame); }

  Frame* frame;
  ElementReader* reader;
};

}  // namespace detail

/// For `co_await`: the Mono's value as a `std::optional`, which is empty if the Mono is.
template <class T>
detail::OptionalOf<T> as_optional(Mono<T> mono) {
  static_assert(!std::is_void_v<T>, "a Mono<void> never has a value, so co_await it without as_optional");
  return {std::move(mono)};
}

/// One coroutine's pass over a Flux. It subscribes at the first `next`, and cancels when it is destroyed.
template <class T>
class [[nodiscard]] FluxReader {
 public:
  FluxReader(Flux<T> flux, Demand batch, detail::Where where) : reader_(std::move(flux).source(), batch, where) {}

  /// For `co_await`: the next element as a `std::optional`, which is empty at the end. Throws the Flux's error.
  detail::NextOf<detail::Element<T>> next() & noexcept { return {&reader_}; }

 private:
  detail::ElementReader reader_;
};

/// Reads a Flux in a coroutine. Whenever the reader has run out, it requests `batch` more elements.
template <class T>
FluxReader<T> iterate(Flux<T> flux, Demand batch = 1, detail::Where where = detail::Where::current()) {
  return {std::move(flux), batch, where};
}

}  // namespace sluice
