#pragma once

#include <sluice/reactive/coroutine/awaitables.hpp>

namespace sluice::detail {

/// Says what a coroutine can await: only what its stage knows how to cancel, and to resume on the right worker.
class Promise : public Frame {
 public:
  template <class T>
  ValueAwaiter<T> await_transform(Mono<T> mono, Where where = Where::current()) noexcept {
    return {*this, std::move(mono), where};
  }

  ValueAwaiter<void> await_transform(UntypedEmpty empty) noexcept { return await_transform(Mono<void>(empty)); }
  ValueAwaiter<void> await_transform(UntypedError failed) noexcept {
    return await_transform(Mono<void>(std::move(failed)));
  }

  template <class T>
  OptionalAwaiter<T> await_transform(OptionalOf<T> wanted) noexcept {
    return {*this, std::move(wanted.mono)};
  }

  template <class T>
  NextAwaiter<T> await_transform(NextOf<T> next) noexcept {
    return {this, next.reader};
  }

  template <class Other>
  std::suspend_never await_transform(const Other& /*other*/) noexcept {
    static_assert(!IsFlux<Other>, "a Flux cannot be awaited whole; read it with iterate() or await its collect_list()");
    static_assert(IsFlux<Other>, "a Mono or Flux coroutine can await only a Mono, as_optional() or a reader's next()");
    return {};
  }

 protected:
  /// Converts as `return` would in a function that returns a `T`.
  template <class T>
  void give(std::type_identity_t<T> value) {
    set_value(Item::of(value));
  }
};

/// What `Mono<void>` shares with other Monos.
template <class T, class Self>
class MonoPromiseBase : public Promise {
 public:
  Mono<T> get_return_object(Where where = Where::current()) {
    return Mono<T>(
        into_source(std::coroutine_handle<Self>::from_promise(static_cast<Self&>(*this)), Kind::mono, where));
  }

  template <class U>
  std::suspend_never yield_value(U&& /*value*/) noexcept {
    static_assert(false, "a coroutine that uses co_yield must return a Flux; a Mono ends with co_return");
    return {};
  }
};

template <class T>
class MonoPromise final : public MonoPromiseBase<T, MonoPromise<T>> {
 public:
  // Declared, so that the promise is not an aggregate to be filled from the coroutine's parameters.
  MonoPromise() noexcept = default;

  template <class U = T>
  void return_value(U&& result) {
    using Given = std::remove_cvref_t<U>;
    if constexpr (std::is_same_v<Given, UntypedError>) {
      this->set_error(std::forward<U>(result).error);
    } else if constexpr (std::is_same_v<Given, std::optional<T>>) {
      if (result) this->template give<T>(*std::forward<U>(result));
    } else if constexpr (std::is_convertible_v<U, T> && (!Untyped<Given>)) {
      this->template give<T>(std::forward<U>(result));
    } else {
      static_assert(std::is_same_v<Given, UntypedEmpty> || std::is_same_v<Given, std::nullopt_t>,
                    "co_return needs a value of the Mono's type, an optional one, mono::empty() or mono::error(); "
                    "for another Mono's result use co_return co_await");
    }
  }
};

template <>
class MonoPromise<void> final : public MonoPromiseBase<void, MonoPromise<void>> {
 public:
  MonoPromise() noexcept = default;

  void return_void() const noexcept {}
};

template <class T>
class FluxPromise final : public Promise {
 public:
  FluxPromise() noexcept = default;

  Flux<T> get_return_object(Where where = Where::current()) {
    return Flux<T>(into_source(std::coroutine_handle<FluxPromise>::from_promise(*this), Kind::flux, where));
  }

  template <class U = T>
  std::suspend_always yield_value(U&& value) {
    static_assert(std::is_convertible_v<U, T>,
                  "co_yield needs a value of the Flux's type; to pass on another Flux, read it with iterate()");
    if constexpr (std::is_convertible_v<U, T>) give<T>(std::forward<U>(value));
    return {};
  }

  void return_void() const noexcept {}
};

}  // namespace sluice::detail
