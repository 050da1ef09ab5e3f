#pragma once

#include <doctest/doctest.h>
#include <sluice/web/hub.hpp>
#include <support/recorder.hpp>
#include <support/test_server.hpp>

#include <atomic>

namespace hub_test {

using namespace sluice;
using namespace std::chrono_literals;

/// The settings of a new, empty hub on the store under test. Each test program defines it.
HubSettings settings();

inline HubSettings keeping(std::size_t events) {
  HubSettings bounded = settings();
  bounded.max_events = events;
  return bounded;
}

/// Publishes `first` to `last`, and waits until this process's history has them.
void publish(const Hub<int>& hub, std::string_view topic, int first, int last);
inline void publish(const Hub<int>& hub, std::string_view topic, int only) { publish(hub, topic, only, only); }

inline std::string current_id(const hubs::UntypedHub& hub) { return *hub.current_id().block(); }

/// An event stream as a browser reads it.
class Browser {
 public:
  Browser(const support::TestServer& web, std::string_view target, std::string id = {}, int receive_buffer = 0);

  /// The next frame: `7` for an unnamed event, `reset:expired` for a named one, or `id`, `heartbeat` or `end` for one
  /// with no data. Once the stream is over, `finished` or `aborted`.
  std::string next();
  /// The next few, between spaces.
  std::string read(int frames);

  support::Client client;
  support::Response head;
  std::string last_id;
};

/// Serves `/?topic=a&topic=b`, with any of `&history`, `&latest`, `&even` and `&snapshot`, which is `state`.
struct Site {
  explicit Site(HubSettings chosen = settings(), const Limits& limits = {}, unsigned threads = 1);

  Browser open(std::string_view query, std::string id = {}) const {
    return {web, "/?" + std::string(query), std::move(id)};
  }

  const Hub<int> hub;
  std::atomic<int> state = 0;
  const support::TestServer web;
};

inline constexpr int reset_signal = -1;

/// A consumer in this process that asks for only `demand` at first. It notes a reset as `reset_signal`.
class Consumer {
 public:
  Consumer(const HubStream<int>& stream, Demand demand);
  Consumer(const Consumer&) = delete;
  ~Consumer() { recorder_->subscription()->cancel(); }

  void request(Demand count) const { recorder_->subscription()->request(count); }
  /// What it has been given, once that is as long as `expected`.
  void expect(const std::string& expected) const;

 private:
  std::shared_ptr<support::Recorder> recorder_;
};

}  // namespace hub_test
