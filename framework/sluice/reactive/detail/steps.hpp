#pragma once

#include <sluice/reactive/detail/inner_source.hpp>
#include <sluice/reactive/detail/mono_state.hpp>
#include <sluice/reactive/operators/defer.hpp>
#include <sluice/reactive/operators/fallback.hpp>
#include <sluice/reactive/operators/map.hpp>

// The commonest Mono operators, each in two forms: `attach` puts the ordinary operator after any source, and the
// rest work out its result for a value that is already there, several times faster than a subscription could.
namespace sluice::detail {

template <class In, class Out, class F>
struct MapStep {
  Source attach(Site site, Source upstream) && {
    return make_operator<MapStage<In, Out, F>>(site, std::move(upstream), std::move(transform));
  }
  MonoState<Out> after_value(Site site, In& value) const { return {site, Out(call_with(transform, value))}; }
  MonoState<Out> after_nothing(Site /*site*/) const { return {}; }

  F transform;
};

template <class In, class Out, class F>
struct FlatMapStep {
  Source attach(Site site, Source upstream) && {
    return continue_with(site, std::move(upstream), inner_source<In>(std::move(next)));
  }
  MonoState<Out> after_value(Site /*site*/, In& value) const { return std::move(lend_to(next, value).state()); }
  MonoState<Out> after_nothing(Site /*site*/) const { return {}; }

  F next;
};

template <class T>
struct DefaultStep {
  Source attach(Site site, Source upstream) && {
    return switch_if_empty(site, std::move(upstream), just_source(site, std::move(fallback)));
  }
  MonoState<T> after_value(Site site, T& value) const { return {site, std::move(value)}; }
  MonoState<T> after_nothing(Site site) const { return {site, T(fallback)}; }

  T fallback;
};

template <class In, class Out, class Step>
class StepRecipe final : public MonoState<Out>::Settling {
 public:
  StepRecipe(Site site, MonoState<In>&& upstream, Step&& step) noexcept
      : MonoState<Out>::Settling(site), upstream_(std::move(upstream)), step_(std::move(step)) {}

  MonoState<Out> settled() const noexcept override {
    MonoState<In> before = upstream_.settled();
    try {
      if (In* value = before.ready_value()) [[likely]] {
        return step_.after_value(this->site(), *value);
      }
      if (before.is_ready_empty()) return step_.after_nothing(this->site());
    } catch (...) {
      return MonoState<Out>(Error::current());
    }
    if (const Error* error = before.ready_error()) return MonoState<Out>(*error);
    return MonoState<Out>(attached_to(std::move(before)));
  }

  Source as_operators() const noexcept override { return attached_to(upstream_); }

 private:
  [[gnu::noinline]] Source attached_to(MonoState<In> upstream) const noexcept {
    // `upstream` may be a flat_map's inner, whose `publish_on` does not move the steps after that flat_map.
    return Step(step_).attach(this->site(), unplaced(std::move(upstream).source()));
  }

  const MonoState<In> upstream_;
  const Step step_;
};

/// Puts `step` after a Mono or Flux, and gives a `Result` of the same kind.
template <class Result, class Upstream, class Step>
Result apply_step(Site site, Upstream upstream, Step step) {
  if constexpr (IsMono<Upstream> && std::is_nothrow_copy_constructible_v<Step>) {
    if (upstream.state().can_settle()) {
      using In = Element<typename Upstream::value_type>;
      using Out = Element<typename Result::value_type>;
      return Result(
          MonoState<Out>(make_ref<StepRecipe<In, Out, Step>>(site, std::move(upstream.state()), std::move(step))));
    }
  }
  return Result(std::move(step).attach(site, std::move(upstream).source()));
}

}  // namespace sluice::detail
