#pragma once

#include <sluice/web.hpp>
#include <students/student_source.hpp>

namespace students {

/// Sends students as server-sent events: 30 of them, one a second, unless `?count=` or `?delay_ms=` says otherwise.
struct StreamHandler {
  sluice::Mono<sluice::ServerResponse> operator()(const sluice::ServerRequest& request) const;

  StudentSource source;
};

}  // namespace students
