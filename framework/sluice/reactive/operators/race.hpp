#pragma once

#include <sluice/reactive/detail/adapters.hpp>

namespace sluice::detail {

// Both pass demand to every source until one wins, then cancel the others and follow that one.

/// The first to signal in any way wins.
Source first_with_signal(Site site, Sources sources);

/// The first to emit wins. If none does, it fails with NoSuchElementError.
Source first_with_value(Site site, Sources sources);

template <class P>
inline constexpr bool has_flux = IsFlux<P>;
template <class P>
inline constexpr bool has_flux<std::vector<P>> = IsFlux<P>;

template <class... Ps>
auto race_monos(Source (*race)(Site, Sources), Site site, Ps... monos) {
  static_assert(!(has_flux<Ps> || ...), "a race with a Flux in it is a Flux; use the function in flux::");
  return combined<Mono>(race, site, std::move(monos)...);
}

}  // namespace sluice::detail
