#pragma once

// The stock filters.
#include <sluice/web/filters/access_log.hpp>
#include <sluice/web/filters/authentication.hpp>
#include <sluice/web/filters/concurrency_limit.hpp>
#include <sluice/web/filters/cors.hpp>
#include <sluice/web/filters/forwarded.hpp>
#include <sluice/web/filters/gzip.hpp>
#include <sluice/web/filters/handler_timeout.hpp>
#include <sluice/web/filters/health.hpp>
#include <sluice/web/filters/metrics.hpp>
#include <sluice/web/filters/rate_limit.hpp>
#include <sluice/web/filters/tracing.hpp>
