#pragma once

#include <sluice/reactive/common_operators.hpp>
#include <sluice/reactive/detail/mono_state.hpp>
#include <sluice/reactive/operators/block.hpp>
#include <sluice/reactive/operators/delay_elements.hpp>
#include <sluice/reactive/operators/fold.hpp>
#include <sluice/reactive/operators/zip.hpp>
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
  auto flat_map(F next, Where where = Where::current()) const& {
    return Mono(*this).flat_map(std::move(next), where);
  }
  template <class F>
  auto flat_map(F next, Where where = Where::current()) && {
    static_assert(!std::is_void_v<T>, "a Mono<void> has no value to flat_map; go on with then()");
    static_assert(!detail::IsFlux<detail::ResultWith<F, Value>>,
                  "a Mono's flat_map must return a Mono; to go on with a Flux use flat_map_many");
    using Out = typename Common::template InnerElement<F>;
    using Step = detail::FlatMapStep<Value, detail::Element<Out>, F>;
    return detail::apply_step<Mono<Out>>({"flat_map", where}, std::move(*this), Step{std::move(next)});
  }

  /// Goes on with the Flux that `next(element)` returns.
  template <class F>
  auto flat_map_many(F next, Where where = Where::current()) const {
    return Flux<typename Common::template InnerElement<F>>(
        detail::continue_with_many({"flat_map_many", where}, source(), detail::inner_source<Value>(std::move(next))));
  }

  /// Runs this and `other` at once, and emits both elements as a std::tuple, or `combine(mine, other's)`.
  template <class U>
  auto zip_with(Mono<U> other, Where where = Where::current()) const {
    return zip_with(std::move(other), detail::MakeTuple<Value, detail::Element<U>>(), where);
  }
  template <class U, detail::NotWhere F>
  auto zip_with(Mono<U> other, F combine, Where where = Where::current()) const {
    return detail::zip_monos({"zip_with", where}, detail::Errors::at_once, std::move(combine), *this, std::move(other));
  }

  /// The same, with the Mono that `other_for(element)` returns.
  template <class F>
  auto zip_when(F other_for, Where where = Where::current()) const {
    using Other = detail::ElementOf<detail::ResultOf<F, const Value&>>;
    return zip_when(std::move(other_for), detail::MakeTuple<Value, Other>(), where);
  }
  template <class F, detail::NotWhere G>
  auto zip_when(F other_for, G combine, Where where = Where::current()) const {
    static_assert(detail::IsMono<detail::ResultOf<F, const Value&>>, "zip_when's callback must return a Mono");
    using Other = detail::ElementOf<detail::ResultOf<F, const Value&>>;
    const detail::Site site{"zip_when", where};
    return Mono<detail::ResultOf<G, Value, Other>>(
        detail::continue_with(site, source(),
                              detail::with_answer(site, detail::source_for_kept<const Value>(std::move(other_for)),
                                                  detail::spread<Value, Other>(std::move(combine)))));
  }

  /// Runs this and `other` at once, and completes when both have.
  template <class P>
  auto and_(P other, Where where = Where::current()) const {
    return detail::join_all({"and_", where}, detail::Errors::at_once, *this, std::move(other));
  }

  /// Whether there is an element.
  auto has_element(Where where = Where::current()) const {
    return Mono<bool>(detail::has_elements({"has_element", where}, source()));
  }

  /// Fails with NoSuchElementError in place of completing empty.
  Mono single(Where where = Where::current()) const {
    return Mono(detail::require_element({"single", where}, source()));
  }

  /// The element in a std::optional, which is empty if this is.
  auto single_optional(Where where = Where::current()) const {
    using Maybe = std::optional<Value>;
    const detail::Site site{"single_optional", where};
    return Mono<Maybe>(detail::switch_if_empty(
        site, this->map([](Value element) { return Maybe(std::in_place, std::move(element)); }, where).source(),
        detail::defer_source(site, [site] { return detail::just_source(site, Maybe()); })));
  }

  /// `ignore_elements`, under the name that Reactor's Mono has for it.
  Mono ignore_element(Where where = Where::current()) const { return this->ignore_elements(where); }

  /// While this completes empty, subscribes again at each element of `companion(Flux<std::int64_t>)`, whose argument
  /// counts the empty attempts from 0.
  template <class F>
  Mono repeat_when_empty(F companion, Where where = Where::current()) const {
    using Counts = Flux<detail::Dependent<std::int64_t, F>>;
    auto by_attempt = [companion = std::move(companion), where](Counts counts) {
      Counts attempts = counts.index([](std::int64_t attempt, std::int64_t) { return attempt; }, where);
      return detail::lend_to(companion, attempts);
    };
    return this->repeat_when(std::move(by_attempt), where).next(where);
  }

  /// Calls `observe()`, or `observe(std::optional<T>)`, before passing on the element or an empty completion.
  template <class F>
  Mono do_on_success(F observe, Where where = Where::current()) const {
    using Maybe = std::optional<Value>;
    const detail::Function<void(const Maybe&)> notify = [observe = std::move(observe)](const Maybe& result) {
      if constexpr (std::is_invocable_v<const F&, const Maybe&>) {
        detail::call(observe, result);
      } else {
        static_assert(std::is_invocable_v<F&>,
                      "do_on_success also runs for an empty Mono, so its callback takes a const std::optional<T>& or "
                      "nothing; for the element alone use do_on_next");
        detail::call(observe);
      }
    };
    const auto next = [notify](detail::Item item) {
      const auto unwrap = [](Maybe& result) -> Value& { return *result; };
      detail::show_wrapped(item.as<Value>(), Maybe(std::in_place, item.take<Value>()), unwrap, notify);
    };
    return this->peek({"do_on_success", where}, {.next = next, .empty = [notify] { notify(std::nullopt); }});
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
    auto result = detail::block_for_value({"block", where}, state_, timeout);
    if constexpr (!std::is_void_v<T>) return result;
  }

  // For operators and the layers above.

  explicit Mono(detail::Source source) noexcept : state_(std::move(source)) {}
  explicit Mono(detail::MonoState<Value> state) noexcept : state_(std::move(state)) {}
  Mono(detail::Site site, Value&& value) : state_(site, std::move(value)) {}
  detail::Source source() const& { return state_.source(); }
  detail::Source source() && { return std::move(state_).source(); }
  detail::MonoState<Value>& state() noexcept { return state_; }
  const detail::MonoState<Value>& state() const noexcept { return state_; }

 private:
  detail::MonoState<Value> state_;
};

}  // namespace sluice
