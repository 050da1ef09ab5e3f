#pragma once

// Event loops, sockets and the non-blocking log. Apps seldom need this layer directly.
#include <sluice/io/address.hpp>
#include <sluice/io/async_log.hpp>
#include <sluice/io/listener.hpp>
#include <sluice/io/loop.hpp>
#include <sluice/io/socket.hpp>
