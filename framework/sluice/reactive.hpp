#pragma once

// Mono, Flux and their operators, schedulers and Context. They need no server.
#include <sluice/reactive/coroutine.hpp>
#include <sluice/reactive/flux_sources.hpp>
#include <sluice/reactive/hooks.hpp>
#include <sluice/reactive/logging.hpp>
#include <sluice/reactive/mono_sources.hpp>
#include <sluice/reactive/push_sources.hpp>
#include <sluice/reactive/sinks.hpp>
