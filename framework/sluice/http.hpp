#pragma once

// HTTP's vocabulary, shared by servers and clients.
#include <sluice/http/cookie.hpp>
#include <sluice/http/data_buffer.hpp>
#include <sluice/http/form_data.hpp>
#include <sluice/http/headers.hpp>
#include <sluice/http/limits.hpp>
#include <sluice/http/media.hpp>
#include <sluice/http/method.hpp>
#include <sluice/http/server_sent_event.hpp>
#include <sluice/http/status.hpp>
