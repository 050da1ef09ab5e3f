// Publishes on one hub and receives on another, through a Redis on this machine. Prints what it measured as JSON.
#include <sluice/reactive.hpp>
#include <sluice/web/hub.hpp>

#include <algorithm>
#include <cstdio>
#include <future>

namespace redis_bench {

using namespace sluice;
using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr int most_events = 50'000'000;

struct Event {
  int number;
  Clock::rep sent_at;
  std::string text;
};

struct Reading {
  double rate;
  double p50_seconds;
  double p99_seconds;
};

/// Each event's time on its way. Throws if one is missing or out of order.
std::vector<Seconds> receive(const HubStream<Event>& events) {
  std::vector<Seconds> latencies;
  const auto note = [&latencies](const Event& event) {
    if (std::cmp_not_equal(event.number, latencies.size())) throw std::runtime_error("an event came out of order");
    latencies.emplace_back(Clock::now().time_since_epoch() - Clock::duration(event.sent_at));
  };
  events.values().do_on_next(note).block_last(std::chrono::minutes(11));
  return latencies;
}

Reading measure(const HubSettings& settings, int in_flight, Clock::duration length) {
  const Hub<Event> publisher(settings);
  const Hub<Event> receiver(settings);
  publisher.current_id().block();
  auto received =
      std::async(std::launch::async, receive, receiver.subscribe("a").after(*receiver.current_id().block()));

  const Clock::time_point start = Clock::now();
  std::size_t published = 0;
  const auto publish = [&](int number) {
    ++published;
    return publisher.publish("a", {number, Clock::now().time_since_epoch().count(), std::string(50, 'x')});
  };
  flux::range(0, most_events)
      .take_while([&](int) { return Clock::now() < start + length; })
      .flat_map(publish, in_flight)
      .then()
      .block();
  publisher.complete("a").block();
  std::vector<Seconds> latencies = received.get();
  const Seconds elapsed = Clock::now() - start;
  if (published == 0 || latencies.size() != published) throw std::runtime_error("not every event arrived");
  std::sort(latencies.begin(), latencies.end());
  return {static_cast<double>(published) / elapsed.count(), latencies[published / 2].count(),
          latencies[published * 99 / 100].count()};
}

}  // namespace redis_bench

int main(int argc, char** argv) try {
  if (argc != 4) throw std::invalid_argument("usage: bench-redis PORT PUBLISHES_IN_FLIGHT MILLISECONDS");
  const sluice::HubSettings settings{.url = "redis://127.0.0.1:" + std::to_string(std::stoi(argv[1]))};
  const auto reading =
      redis_bench::measure(settings, std::stoi(argv[2]), std::chrono::milliseconds(std::stoi(argv[3])));
  std::puts(sluice::json::to_string(reading).c_str());
  return 0;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}
