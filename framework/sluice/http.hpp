#pragma once

// HTTP's vocabulary, shared by servers and clients.
#include <sluice/http/headers.hpp>
#include <sluice/http/limits.hpp>
#include <sluice/http/media.hpp>
#include <sluice/http/method.hpp>
#include <sluice/http/server_sent_event.hpp>
#include <sluice/http/status.hpp>
