#include "fixture.hpp"

namespace hub_test {

void publish(const Hub<int>& hub, std::string_view topic, int first, int last) {
  for (int n = first; n <= last; ++n) hub.publish(topic, n).block();
  current_id(hub);
}

Browser::Browser(const support::TestServer& web, std::string_view target, std::string id, int receive_buffer)
    : client(web.connect(receive_buffer)), last_id(std::move(id)) {
  support::HeaderLines headers{"Accept: text/event-stream"};
  if (!last_id.empty()) headers.push_back("Last-Event-ID: " + last_id);
  client.send_request("GET", target, headers);
  head = client.read_head();
}

std::string Browser::next() {
  const std::optional<std::string> frame = client.read_event();
  if (!frame) return client.finished() ? "finished" : "aborted";
  std::string name;
  std::optional<std::string> data;
  for (std::size_t start = 0; start < frame->size();) {
    const std::string line = frame->substr(start, frame->find('\n', start) - start);
    start += line.size() + 1;
    if (line.starts_with("id: ")) last_id = line.substr(4);
    if (line.starts_with("event: ")) name = line.substr(7) + ":";
    if (line.starts_with("data: ")) data = (data ? *data + "\n" : "") + line.substr(6);
  }
  if (data) return name + *data;
  if (frame->starts_with(':')) return "heartbeat";
  if (!frame->starts_with("id: ")) return *frame;
  return last_id == "sluice-end" ? "end" : "id";
}

std::string Browser::read(int frames) {
  std::string all = next();
  while (--frames > 0) all += " " + next();
  return all;
}

Site::Site(HubSettings chosen, const Limits& limits, unsigned threads)
    : hub(std::move(chosen)),
      web(route().GET("/",
                      [this](const ServerRequest& request) {
                        HubStream<int> stream = hub.subscribe(request.query_params("topic"));
                        if (request.query_param("history")) stream = stream.from_history();
                        if (request.query_param("latest")) stream = stream.latest_only();
                        if (request.query_param("even")) stream = stream.filter([](int n) { return n % 2 == 0; });
                        if (request.query_param("snapshot")) stream = stream.from_snapshot([this] { return +state; });
                        return stream;
                      }),
          limits, threads) {}

Consumer::Consumer(const HubStream<int>& stream, Demand demand)
    : recorder_(std::make_shared<support::Recorder>(demand)) {
  stream.events()
      .map([](const HubEvent<int>& event) { return event.data.value_or(reset_signal); })
      .subscribe(recorder_);
}

void Consumer::expect(const std::string& expected) const {
  const std::string all = "subscribe " + expected;
  support::eventually([&] {
    const std::string given = recorder_->signals();
    return given == all || !all.starts_with(given);
  });
  CHECK(recorder_->signals() == all);
}

}  // namespace hub_test
