#pragma once

namespace sluice {

/// The operators that let several subscribers use one run of a Mono.
template <class T>
class MonoSharingOperators {};

/// The operators that let several subscribers use one run of a Flux, or split it into several.
template <class T>
class FluxSharingOperators {};

}  // namespace sluice
