#pragma once

// Makes Mono and Flux coroutine return types. Inside one:
//   co_await mono                the value; throws the Mono's error, or NoSuchElementError if it is empty
//   co_await as_optional(mono)   the value, if there is one
//   co_await reader.next()       the next element of `auto reader = iterate(flux)`, if there is one
//   co_return value              ends a Mono; so do an optional, mono::empty() and mono::error(e)
//   co_yield value               emits from a Flux, then waits for demand
#include <sluice/reactive/coroutine/promise.hpp>

template <class T, class... Parameters>
struct std::coroutine_traits<sluice::Mono<T>, Parameters...> {
  using promise_type = sluice::detail::MonoPromise<T>;
};

template <class T, class... Parameters>
struct std::coroutine_traits<sluice::Flux<T>, Parameters...> {
  using promise_type = sluice::detail::FluxPromise<T>;
};
