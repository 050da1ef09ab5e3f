#include <students/stream_handler.hpp>

using namespace sluice;

namespace students {
namespace {

int bounded_param(const ServerRequest& request, const std::string& name, int usual, int least, int most) {
  const int value = request.query_param<int>(name).value_or(usual);
  if (value >= least && value <= most) return value;
  throw ResponseStatusException(
      {FieldError{name, "must be from " + std::to_string(least) + " to " + std::to_string(most)}});
}

}  // namespace

Mono<ServerResponse> StreamHandler::operator()(const ServerRequest& request) const {
  const int count = bounded_param(request, "count", 30, 1, 10'000);
  const std::chrono::milliseconds delay(bounded_param(request, "delay_ms", 1'000, 0, 60'000));
  return ServerResponse::ok().content_type(media::event_stream).body(source(count, delay));
}

}  // namespace students
