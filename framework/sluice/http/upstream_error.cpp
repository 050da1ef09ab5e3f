#include <sluice/http/upstream_error.hpp>

namespace sluice::http {

std::optional<int> gateway_status(const Error& error) noexcept {
  if (error.is<UpstreamError>()) return 502;
  if (error.is<TimeoutError>()) return 504;
  if (const auto* exhausted = error.as<RetryExhaustedError>()) return gateway_status(exhausted->cause());
  std::optional<int> status;
  if (const auto* several = error.as<CompositeError>()) {
    for (const Error& each : several->errors()) {
      status = gateway_status(each);
      if (!status) break;
    }
  }
  return status;
}

}  // namespace sluice::http
