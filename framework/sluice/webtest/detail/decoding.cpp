#include <sluice/webtest/detail/decoding.hpp>

#include <sluice/http/body/event_stream_decoder.hpp>
#include <sluice/http/event_stream.hpp>
#include <sluice/http/status.hpp>

namespace sluice::test::detail {
namespace {

struct FailureData {
  std::string title;
  int status;
  std::optional<std::string> detail;
};

/// An app may have `failure` events of its own, which are no problem details.
void throw_if_failure(const ServerSentEvent<std::string>& frame) {
  if (frame.event != "failure" || !frame.data) return;
  if (const auto problem = json::parse<FailureData>(*frame.data)) {
    throw ResponseStatusException(problem->status, problem->detail.value_or(problem->title));
  }
}

}  // namespace

Flux<ServerSentEvent<std::string>> decode_events(Source chunks, bool only_data, Where where) {
  using Frame = http::EventStreamDecoder::Frame;
  const auto make_decoder = [] { return std::make_unique<http::EventStreamDecoder>(body_limits.max_element); };
  const auto is_wanted = [only_data](const Frame& frame) {
    throw_if_failure(frame);
    if (frame.data || only_data) return frame.data.has_value();
    return frame.retry || (frame.id && *frame.id != http::event_stream::end_id);
  };
  return Flux<Frame>(http::decode_with({"body_to_flux", where}, std::move(chunks), make_decoder, body_limits))
      .filter(is_wanted, where);
}

}  // namespace sluice::test::detail
