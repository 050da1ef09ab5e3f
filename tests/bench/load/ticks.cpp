#include <algorithm>
#include <deque>
#include <stdexcept>

#include "client.hpp"
#include "meter.hpp"
#include "patterns.hpp"

namespace bench {
namespace {

constexpr Clock::duration tick_period = std::chrono::seconds(1);
constexpr Clock::duration longest_gap = 3 * tick_period;
constexpr Clock::duration longest_gathering = 30 * tick_period;
constexpr std::chrono::milliseconds poll_step{1};
// Below every contestant's listen backlog, because a dropped handshake is retried only after a second.
constexpr std::size_t most_unanswered = 256;

class Audience {
 public:
  explicit Audience(const Options& options) : options_(options), meter_(options.server_pid) {}

  // Connections are spread evenly over one period, so that every server gets the same chance to batch its timers.
  void gather() {
    const auto wanted = static_cast<std::size_t>(options_.connections);
    const Clock::time_point start = Clock::now();
    while (ticking_ < wanted) {
      const Clock::duration elapsed = Clock::now() - start;
      if (elapsed > longest_gathering) throw std::runtime_error("some connections never got an event");
      const auto due = static_cast<std::size_t>(elapsed * options_.connections / tick_period);
      while (listeners_.size() < std::min({due, wanted, answered_ + most_unanswered})) {
        Client& client = listeners_.emplace_back(options_).client;
        poller_.watch(client, listeners_.size() - 1);
        client.send(options_.request);
      }
      listen();
    }
  }

  std::string measure() {
    meter_.start();
    const Clock::time_point end = Clock::now() + options_.duration;
    while (Clock::now() < end) listen();
    const auto stalled = [&](const Listener& listener) { return end - listener.last_event > longest_gap; };
    if (std::ranges::any_of(listeners_, stalled)) throw std::runtime_error("a connection stopped ticking");
    return meter_.stop();
  }

 private:
  struct Listener {
    explicit Listener(const Options& options) : client(options) {}

    Client client;
    std::size_t counted_bytes = 0;
    Clock::time_point last_event;
  };

  void listen() {
    poller_.poll(poll_step, [this](std::size_t number, std::span<char> scratch) { read(listeners_[number], scratch); });
  }

  void read(Listener& listener, std::span<char> scratch) {
    const bool was_answered = listener.client.has_seen_head();
    if (listener.client.receive(scratch) != 0) throw std::runtime_error("an endless stream ended");
    if (!was_answered && listener.client.has_seen_head()) ++answered_;

    const std::string_view body = listener.client.body_so_far();
    for (std::size_t end = 0; (end = body.find("\n\n", listener.counted_bytes)) != std::string_view::npos;) {
      const Clock::time_point now = Clock::now();
      if (listener.counted_bytes == 0) {
        ++ticking_;
      } else {
        meter_.record(1, std::max(now - listener.last_event - tick_period, Clock::duration::zero()));
      }
      listener.counted_bytes = end + 2;
      listener.last_event = now;
    }
  }

  const Options& options_;
  Meter meter_;
  Poller poller_;
  std::deque<Listener> listeners_;
  std::size_t answered_ = 0;
  std::size_t ticking_ = 0;
};

}  // namespace

std::string run_ticks(const Options& options) {
  Audience audience(options);
  audience.gather();
  return audience.measure();
}

}  // namespace bench
