#pragma once

#include <string_view>

namespace sluice {

/// What became of a signal that was given to a sink or an emitter.
enum class EmitResult {
  ok,
  /// The stream had already been completed or failed.
  fail_terminated,
  /// There was no demand for the value, and no room to keep it.
  fail_overflow,
  /// The only subscriber has cancelled, or its scheduler has shut down.
  fail_cancelled,
  /// Nobody is subscribed, and there is no room to keep the value.
  fail_zero_subscriber,
};

/// Reactor's name for a result, as in `FAIL_OVERFLOW`.
constexpr std::string_view name(EmitResult result) noexcept {
  switch (result) {
    case EmitResult::ok: return "OK";
    case EmitResult::fail_terminated: return "FAIL_TERMINATED";
    case EmitResult::fail_overflow: return "FAIL_OVERFLOW";
    case EmitResult::fail_cancelled: return "FAIL_CANCELLED";
    case EmitResult::fail_zero_subscriber: return "FAIL_ZERO_SUBSCRIBER";
  }
  return {};
}

}  // namespace sluice
