#pragma once

#include <sluice/client/client_response.hpp>

#include <vector>

namespace sluice::detail {

/// Makes the source that goes on from a response.
using ResponseReader = Function<Source(const ClientResponse&)>;

struct StatusRule {
  Function<bool(int)> matches;
  /// Fails, or else completes empty.
  ResponseReader respond;
};

/// `read`, for a response that neither the first rule that matches nor its own 4xx or 5xx has made an error.
ResponseReader with_status_rules(Site site, std::vector<StatusRule> rules, ResponseReader read);

}  // namespace sluice::detail
