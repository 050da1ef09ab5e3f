#include <sluice/http/body/decode_response.hpp>

#include <sluice/http/body/event_stream_decoder.hpp>
#include <sluice/http/event_stream.hpp>

namespace sluice::http {
namespace {

struct FailureData {
  std::string title;
  int status;
  std::optional<std::string> detail;
};

/// An app may have `failure` events of its own, which are no problem details.
void throw_if_failure(const EventFrame& frame) {
  if (frame.event != std::string_view("failure") || !frame.data) return;
  if (const auto problem = json::parse<FailureData>(*frame.data)) {
    throw FailureEvent(problem->status, problem->detail.value_or(problem->title), *frame.data);
  }
}

}  // namespace

detail::Source split_events(detail::Site site, detail::Source chunks, const DecodeLimits& limits,
                            const std::optional<Error>& if_cut) {
  const auto make_decoder = [limit = limits.max_element, if_cut] {
    return std::make_unique<EventStreamDecoder>(limit, if_cut);
  };
  return decode_with(site, std::move(chunks), make_decoder, limits);
}

void EventStage::on_next(detail::Item item) noexcept {
  attempt([&] {
    EventFrame& frame = item.as<EventFrame>();
    throw_if_failure(frame);
    const bool says_something = frame.data || frame.retry || (frame.id && *frame.id != event_stream::end_id);
    if (!says_something || !emit_element(frame)) upstream_.request(1);
  });
}

}  // namespace sluice::http
