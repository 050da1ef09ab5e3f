#pragma once

#include <sluice/reactive/detail/inner_source.hpp>
#include <sluice/reactive/detail/to_source.hpp>
#include <sluice/reactive/detail/untyped.hpp>

#include <tuple>

namespace sluice::detail {

// Adapters from users' typed callbacks and pipelines to the untyped forms.

template <class T>
HeldItem held(T&& value) {
  Stored<T> kept(std::forward<T>(value));
  return HeldItem(Item::of(kept));
}

template <class F, class... Args>
using ResultOf = Stored<decltype(call(std::declval<const F&>(), std::declval<Args>()...))>;

/// Keeps an overload with one more argument from taking the trailing `Where` for it.
template <class T>
concept NotWhere = !std::is_same_v<T, Where>;

/// `T`, in a form that is not looked into until `On` is known.
template <class T, class On>
using Dependent = typename std::conditional_t<true, std::type_identity<T>, On>::type;

struct Moved {
  template <class T>
  T operator()(T element) const {
    return element;
  }
};

template <class P>
using ElementOf = Element<typename P::value_type>;

/// The Source of a Mono or Flux whose elements do not matter.
template <class P>
Source any_source(P pipeline) {
  if constexpr (std::is_same_v<P, UntypedEmpty>) {
    return empty_source();
  } else if constexpr (std::is_same_v<P, UntypedError>) {
    return error_source({"error"}, std::move(pipeline.error));
  } else {
    static_assert(Reactive<P>, "this operator needs a Mono or a Flux here; wrap a plain value in mono::just");
    return std::move(pipeline).source();
  }
}

/// The Source of a Mono or Flux of `T`.
template <class T, class P>
Source source_of(P pipeline) {
  if constexpr (Reactive<P>) {
    static_assert(std::is_same_v<typename P::value_type, T>,
                  "these sources must all have the same element type; map them to one first");
  }
  return any_source(std::move(pipeline));
}

template <class P>
Sources sources_of(std::vector<P> pipelines) {
  Sources sources;
  sources.reserve(pipelines.size());
  for (P& pipeline : pipelines) sources.push_back(std::move(pipeline).source());
  return sources;
}

template <class T, class F>
auto item_test(F test) {
  return [test = std::move(test)](Item item) { return static_cast<bool>(call(test, std::as_const(item.as<T>()))); };
}

/// For a callback that makes a Mono or Flux from an element that the operator keeps until that has ended.
template <class T, class F>
auto source_for_kept(F source_for) {
  return [source_for = std::move(source_for)](Item item) { return any_source(call(source_for, item.as<T>())); };
}

/// For a callback that makes a Mono or Flux from an element that moves on. A coroutine is lent a copy.
template <class T, class F>
auto source_for_passing(F source_for) {
  return [source_for = std::move(source_for)](Item item) {
    if constexpr (is_copyable<T>) {
      T copy(std::as_const(item.as<T>()));
      return any_source(lend_to(source_for, copy));
    } else {
      return any_source(call(source_for, std::as_const(item.as<T>())));
    }
  };
}

/// A Combine that calls `combine` with one argument for each source. It moves those whose type is not const.
template <class... Ts, class F>
auto spread(F combine) {
  return [combine = std::move(combine)](HeldItem* parts) {
    return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
      return held(call(combine, parts[Index].item().template take<Ts>()...));
    }(std::index_sequence_for<Ts...>());
  };
}

template <class... Ts>
struct MakeTuple {
  std::tuple<Ts...> operator()(Ts... parts) const { return std::tuple<Ts...>(std::move(parts)...); }
};

/// A Combine that makes a vector of `count` elements. It moves them unless `T` is const.
template <class T>
auto gather(std::size_t count) {
  return [count](HeldItem* parts) {
    std::vector<std::remove_const_t<T>> all;
    all.reserve(count);
    for (std::size_t index = 0; index < count; ++index) all.push_back(parts[index].item().take<T>());
    return held(std::move(all));
  };
}

/// Replaces the `Result` in `so_far` with `combine(it, element)`. If it is empty, it takes the element.
template <class Result, class T, class F>
void accumulate(const F& combine, HeldItem& so_far, Item item) {
  if (!so_far) return so_far.hold(item);
  hold<Result>(so_far, call(combine, so_far.item().take<Result>(), item.take<T>()));
}

template <class F>
auto seeder(F make) {
  return [make = std::move(make)](HeldItem& state) { hold<ResultOf<F>>(state, call(make)); };
}

/// Shows a `wrapper` that `element` was moved into, and then moves it back, so that no copy is needed.
template <class T, class Wrapper, class Unwrap, class F>
void show_wrapped(T& element, Wrapper wrapper, Unwrap unwrap, const F& show) {
  struct Loan {
    ~Loan() {
      std::destroy_at(&home);
      std::construct_at(&home, std::move(away));
    }
    T& home;
    T& away;
  } const loan{element, unwrap(wrapper)};
  show(std::as_const(wrapper));
}

/// The `Self` that `combine(site, sources)` makes of a vector of pipelines, or of several, with one element type.
template <template <class> class Self, class Combiner, class First, class... Rest>
auto combined(Combiner combine, Site site, First first, Rest... rest) {
  if constexpr (is_instance_of<First, std::vector>) {
    static_assert(sizeof...(Rest) == 0, "give the sources either in one vector or as separate arguments");
    return Self<typename First::value_type::value_type>(combine(site, sources_of(std::move(first))));
  } else {
    using T = typename First::value_type;
    return Self<T>(combine(site, Sources{source_of<T>(std::move(first)), source_of<T>(std::move(rest))...}));
  }
}

}  // namespace sluice::detail
