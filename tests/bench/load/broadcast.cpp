#include <sys/socket.h>

#include <deque>
#include <optional>
#include <stdexcept>

#include "client.hpp"
#include "event_check.hpp"
#include "meter.hpp"
#include "patterns.hpp"

namespace bench {
namespace {

constexpr std::chrono::milliseconds publish_period{100};
constexpr std::size_t subscribers_at_once = 256;
// About 10 MB, which is more than the kernel buffers for one connection.
constexpr int flood_batches = 25;
constexpr int flood_batch = 5'000;

class Broadcast {
 public:
  explicit Broadcast(const Options& options) : options_(options), meter_(options.server_pid) {
    poller_.watch(publisher_, publisher_number);
  }

  void flood(bool with_stalled_client) {
    if (with_stalled_client) stall_a_client();
    for (int batch = 0; batch < flood_batches; ++batch) publish(flood_batch);
  }

  void gather() {
    const auto wanted = static_cast<std::size_t>(options_.connections);
    while (answered_ < wanted) {
      while (subscribers_.size() < std::min(wanted, answered_ + subscribers_at_once)) {
        Client& client = subscribers_.emplace_back(options_).client;
        poller_.watch(client, subscribers_.size() - 1);
        client.send(options_.request);
      }
      listen();
    }
    publish(options_.depth);
  }

  std::string measure() {
    meter_.start();
    const Clock::time_point end = Clock::now() + options_.duration;
    while (Clock::now() < end) {
      while (Clock::now() < published_at_ + publish_period) listen();
      publish(options_.depth);
    }
    return meter_.stop();
  }

 private:
  static constexpr std::size_t publisher_number = SIZE_MAX;

  struct Subscriber {
    explicit Subscriber(const Options& options) : check(options.expected), client(options, &check) {}

    EventCheck check;
    Client client;
  };

  void stall_a_client() {
    Client& client = stalled_.emplace(options_).client;
    const int small = 4096;
    setsockopt(client.descriptor(), SOL_SOCKET, SO_RCVBUF, &small, sizeof small);
    client.send(options_.request);
    Poller once;
    once.watch(client, 0);
    while (!client.has_seen_head()) {
      once.poll(publish_period, [&](std::size_t, std::span<char> scratch) { client.receive(scratch); });
    }
  }

  /// Returns once it has been answered, and every subscriber has every event.
  void publish(int count) {
    awaited_ = static_cast<std::uint64_t>(count) * subscribers_.size() + 1;
    published_at_ = Clock::now();
    publisher_.send("POST " + options_.publish + std::to_string(count) +
                    " HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 0\r\n\r\n");
    while (awaited_ > 0) listen();
  }

  void listen() {
    poller_.poll(std::chrono::milliseconds(1), [this](std::size_t number, std::span<char> scratch) {
      const std::uint64_t arrived =
          number == publisher_number ? publisher_.receive(scratch) : read(subscribers_[number], scratch);
      if (arrived > awaited_) throw std::runtime_error("the server sent more than was published");
      awaited_ -= arrived;
    });
  }

  std::uint64_t read(Subscriber& subscriber, std::span<char> scratch) {
    const bool was_answered = subscriber.client.has_seen_head();
    const std::uint64_t before = subscriber.check.events();
    if (subscriber.client.receive(scratch) != 0) throw std::runtime_error("an endless stream ended");
    if (!was_answered && subscriber.client.has_seen_head()) ++answered_;
    const std::uint64_t arrived = subscriber.check.events() - before;
    if (arrived > 0) meter_.record(arrived, Clock::now() - published_at_);
    return arrived;
  }

  const Options& options_;
  const Options publishing_{.port = options_.port, .media_type = "text/plain", .expected = "published"};
  Meter meter_;
  Poller poller_;
  Client publisher_{publishing_};
  std::optional<Subscriber> stalled_;
  std::deque<Subscriber> subscribers_;
  std::size_t answered_ = 0;
  std::uint64_t awaited_ = 0;
  Clock::time_point published_at_;
};

}  // namespace

std::string run_broadcast(const Options& options) {
  Broadcast broadcast(options);
  if (options.pattern != "broadcast") broadcast.flood(options.pattern == "stalled");
  broadcast.gather();
  return broadcast.measure();
}

}  // namespace bench
