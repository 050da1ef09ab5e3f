#pragma once

#include <sluice/web/router.hpp>
#include <sluice/web/settings.hpp>

namespace sluice {

/// Runs a server as the whole program, until SIGTERM or SIGINT, and returns `main`'s exit status.
/// `--host`, `--port` and `--threads`, or SLUICE_HOST, SLUICE_PORT and SLUICE_THREADS, override `settings`.
int serve(int argc, char** argv, const RouterFunction& routes, ServerSettings settings = {});

}  // namespace sluice
