#pragma once

#include <sluice/reactive/detail/adapters.hpp>

namespace sluice::detail {

/// Combines the first elements of all sources, then the second, and so on, with 32 requested from each.
/// It completes when any source has none left, and an error overtakes waiting elements.
Source zip(Site site, Sources sources, Combine combine);

enum class Errors : bool { at_once, delayed };

/// Subscribes to all sources at the first demand, requests everything, and waits for them to complete.
/// With `combine`, it then emits their combined elements, and an empty source makes it empty. Without, it emits none.
Source join(Site site, Sources sources, Combine combine, Errors errors);

template <class F, class... Ts>
auto zip_monos(Site site, Errors errors, F combine, Mono<Ts>... monos) {
  return Mono<ResultOf<F, Element<Ts>...>>(
      join(site, {std::move(monos).source()...}, spread<Element<Ts>...>(std::move(combine)), errors));
}

/// `join` with no element, of separate pipelines or of a vector of them.
template <class... Ps>
auto join_all(Site site, Errors errors, Ps... pipelines) {
  using Result = Mono<Dependent<void, std::tuple<Ps...>>>;
  if constexpr (sizeof...(Ps) == 1 && (is_instance_of<Ps, std::vector> && ...)) {
    return Result(join(site, sources_of(std::move(pipelines)...), {}, errors));
  } else {
    return Result(join(site, {any_source(std::move(pipelines))...}, {}, errors));
  }
}

}  // namespace sluice::detail
