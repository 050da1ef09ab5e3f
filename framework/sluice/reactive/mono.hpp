#pragma once

#include <sluice/reactive/common_operators.hpp>
#include <sluice/reactive/detail/mono_state.hpp>
#include <sluice/reactive/operators/block.hpp>
#include <sluice/reactive/operators/delay_elements.hpp>
#include <sluice/reactive/sharing_operators.hpp>

namespace sluice {

/// At most one element, now or later. Nothing runs until it is subscribed, and it can be subscribed again.
/// `Mono<void>` only completes or fails. See CommonOperators for the operators it shares with Flux.
template <class T>
class [[nodiscard]] Mono : public CommonOperators<Mono, T>, public MonoSharingOperators<T> {
  using Common = CommonOperators<Mono, T>;
  using Value = detail::Element<T>;
  using Where = detail::Where;

 public:
  Mono(detail::UntypedEmpty /*empty*/) noexcept {}
  Mono(detail::UntypedError failed) noexcept : state_(std::move(failed.error)) {}

  /// Goes on with the Mono that `next(element)` returns.
  template <class F>
  auto flat_map(F next, Where where = Where::current()) const {
    static_assert(!std::is_void_v<T>, "a Mono<void> has no value to flat_map; go on with then()");
    static_assert(!detail::IsFlux<detail::ResultWith<F, Value>>,
                  "a Mono's flat_map must return a Mono; to go on with a Flux use flat_map_many");
    return Mono<typename Common::template InnerElement<F>>(
        detail::continue_with({"flat_map", where}, source(), detail::inner_source<Value>(std::move(next))));
  }

  /// Goes on with the Flux that `next(element)` returns.
  template <class F>
  auto flat_map_many(F next, Where where = Where::current()) const {
    return Flux<typename Common::template InnerElement<F>>(
        detail::continue_with({"flat_map_many", where}, source(), detail::inner_source<Value>(std::move(next))));
  }

  /// Holds the element back for `delay`. Emptiness and errors are not delayed.
  Mono delay_element(Duration delay, Where where = Where::current()) const {
    return Mono(detail::delay_elements({"delay_element", where}, source(), delay));
  }

  /// The same stream, as a Flux.
  Flux<T> flux() const { return Flux<T>(source()); }

  /// Waits for the result: a `std::optional<T>`, or nothing for `Mono<void>`. Throws the Mono's error,
  /// TimeoutError, or IllegalStateError on a thread that must not wait, such as a server's loop.
  auto block(Duration timeout = forever, Where where = Where::current()) const {
    auto result = detail::block_for_last<Value>({"block", where}, source(), timeout);
    if constexpr (!std::is_void_v<T>) return result;
  }

  // For operators and the layers above.

  explicit Mono(detail::Source source) noexcept : state_(std::move(source)) {}
  Mono(detail::Site site, Value&& value) : state_(site, std::move(value)) {}
  detail::Source source() const& { return state_.source(); }
  detail::Source source() && { return std::move(state_).source(); }
  detail::MonoState<Value>& state() noexcept { return state_; }

 private:
  detail::MonoState<Value> state_;
};

}  // namespace sluice
