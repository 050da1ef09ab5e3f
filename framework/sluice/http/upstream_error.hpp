#pragma once

#include <sluice/reactive/error.hpp>

#include <optional>
#include <stdexcept>

namespace sluice {

/// A service that this one depends on has failed. Left unhandled in a handler, it is logged and answered with 502.
struct UpstreamError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

namespace http {

/// 502 for an UpstreamError and 504 for a TimeoutError, also as the cause of retries that ran out, or if several
/// errors are all of these.
std::optional<int> gateway_status(const Error& error) noexcept;

}  // namespace http
}  // namespace sluice
