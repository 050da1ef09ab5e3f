#pragma once

// WebClient, for calling other services.
#include <sluice/client/errors.hpp>
#include <sluice/client/web_client.hpp>
#include <sluice/http.hpp>
#include <sluice/json.hpp>
#include <sluice/reactive.hpp>
