#include <sluice/web/hub/selection.hpp>

#include <sluice/web/hub/subscriber.hpp>
#include <sluice/web/server_request.hpp>

#include <algorithm>

namespace sluice::hubs {
namespace {

void write_frames(detail::Item item, ByteBuffer& out) {
  const Delivery& delivery = item.as<Delivery>();
  out.append(delivery.entry->frame());
  for (const Slot& slot : delivery.more) out.append(slot.entry->frame());
}

constexpr http::ElementCodec entry_codec = {.kind = http::ElementCodec::Kind::event,
                                            .write_event = write_frames,
                                            .write_resume_point = [](detail::Stage& source, ByteBuffer& out) {
                                              static_cast<Subscriber&>(source).write_resume_point(out);
                                            }};

class HubBody final : public detail::StreamBody {
 public:
  explicit HubBody(Selection selection) : StreamBody({}, entry_codec), selection_(std::move(selection)) {}

  /// A browser that reconnects keeps the URL that it began with, so the header is the later of the two.
  detail::Source source_for(const detail::Ref<detail::RequestState>& state) const override {
    const ServerRequest request(state);
    std::string id(request.header("last-event-id").value_or(""));
    if (id.empty()) id = request.query_param("lastEventId").value_or("");
    Selection selection = selection_;
    selection.takes_runs = true;
    if (!id.empty()) selection.last_id = std::move(id);
    return entries_of({"subscribe"}, std::move(selection));
  }

 private:
  const Selection selection_;
};

}  // namespace

Selection select(std::shared_ptr<Core> core, std::vector<std::string> topics) {
  std::sort(topics.begin(), topics.end());
  topics.erase(std::unique(topics.begin(), topics.end()), topics.end());
  const std::size_t most = core->history().settings().max_topics_per_stream;
  if (topics.empty() || topics.size() > most) {
    throw ResponseStatusException(400, "a stream must have 1 to " + std::to_string(most) + " topics");
  }
  for (const std::string& topic : topics) {
    if (const std::optional<Error> refusal = check_topic(topic)) refusal->rethrow();
  }
  return {.core = std::move(core), .topics = std::move(topics)};
}

detail::Source entries_of(detail::Site site, Selection selection) {
  return detail::make_source(
      site, [selection = std::move(selection)](detail::Receiver& down) { (new Subscriber(down, selection))->start(); });
}

detail::Ref<const detail::ResponseBody> response_body_of(Selection selection) {
  return detail::make_ref<HubBody>(std::move(selection));
}

}  // namespace sluice::hubs
