#pragma once

#include <sluice/io/tls.hpp>
#include <sluice/reactive/mono.hpp>

// The TLS of all clients that name no files: the system's authorities, and no certificate. Reading those takes tens of
// milliseconds, so it is done at most once, and never on a loop.
namespace sluice::detail {

/// Gives it at once if it has been loaded.
Mono<io::TlsContext> default_tls();

/// For a client that will probably need it.
void load_default_tls_early() noexcept;

}  // namespace sluice::detail
