#pragma once

#include <sluice/reactive/detail/traits.hpp>
#include <sluice/reactive/operators/constant.hpp>

namespace sluice::detail {

template <class P>
concept Untyped = std::is_same_v<P, UntypedEmpty> || std::is_same_v<P, UntypedError>;

/// The Source of a Mono or Flux that goes on in place of a `Self<T>`: a Mono may stand in for a Flux.
template <template <class> class Self, class T, class P>
Source fallback_source(P fallback) {
  static_assert(std::is_convertible_v<P, Self<T>> || std::is_same_v<P, Mono<T>>,
                "a fallback must be a Mono (or, after a Flux, a Flux) of the same element type; "
                "for a plain value use default_if_empty or on_error_return");
  if constexpr (std::is_same_v<P, Mono<T>>) {
    return std::move(fallback).source();
  } else if constexpr (std::is_convertible_v<P, Self<T>>) {
    return Self<T>(std::move(fallback)).source();
  } else {
    return {};
  }
}

/// The element type of what a flattening callback returns.
template <class P>
struct InnerOf {
  static_assert(Reactive<P>, "flat_map's callback must return a Mono or a Flux; for a plain value use map");
  using type = typename P::value_type;
};

}  // namespace sluice::detail
