#pragma once

// Everything that a service needs: routes, requests, responses and the server, with Mono, Flux and JSON.
#include <sluice/http.hpp>
#include <sluice/json.hpp>
#include <sluice/reactive.hpp>
#include <sluice/web/error_response.hpp>
#include <sluice/web/filters.hpp>
#include <sluice/web/hub.hpp>
#include <sluice/web/router.hpp>
#include <sluice/web/save_file.hpp>
#include <sluice/web/serve.hpp>
#include <sluice/web/server.hpp>
#include <sluice/web/service_log.hpp>
#include <sluice/web/shared.hpp>
#include <sluice/web/static_files.hpp>
