#pragma once

#include <sluice/http/exchange.hpp>
#include <sluice/http/media.hpp>

namespace sluice::http {

/// Why a connection does not pass a request, or the rest of its body, on.
struct Refusal {
  ResponseStatusException error() const { return ResponseStatusException(status, reason); }
  void answer(Exchange& exchange) const noexcept {
    exchange.respond({.status = status, .default_type = media::problem_json}, problem_details(error()));
  }

  int status;
  const char* reason;
};

inline constexpr Refusal bad_host{400, "the Host header is repeated or invalid"};
inline constexpr Refusal body_cut_short{400, "the client left before the body ended"};
inline constexpr Refusal body_stalled{408, "the request's body stopped arriving"};
inline constexpr Refusal target_too_long{414, "the request target is too long"};
inline constexpr Refusal unknown_expectation{417, "only the expectation 100-continue is understood"};
inline constexpr Refusal head_too_large{431, "the request's headers are too large"};
inline constexpr Refusal not_a_proxy{501, "this server is not a proxy"};

}  // namespace sluice::http
