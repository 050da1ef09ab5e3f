#include <memory>
#include <stdexcept>

#include "client.hpp"
#include "meter.hpp"
#include "patterns.hpp"

namespace bench {
namespace {

struct Caller {
  std::unique_ptr<Client> client;
  int awaited = 0;
  Clock::time_point sent_at;
};

}  // namespace

std::string run_exchanges(const Options& options) {
  Meter meter(options.server_pid);
  Poller poller;
  std::vector<Caller> callers(options.connections);
  const auto connect = [&](std::size_t number) {
    callers[number].client = std::make_unique<Client>(options);
    poller.watch(*callers[number].client, number);
  };
  for (std::size_t number = 0; number < callers.size(); ++number) connect(number);
  const bool reconnects = options.pattern == "connections";

  std::string batch;
  for (int i = 0; i < options.depth; ++i) batch += options.request;
  const auto call = [&](Caller& caller, Clock::time_point now) {
    caller.awaited = options.depth;
    caller.sent_at = now;
    caller.client->send(batch);
  };

  meter.start();
  const Clock::time_point last_call = Clock::now() + options.duration;
  for (Caller& caller : callers) call(caller, Clock::now());
  for (std::size_t busy = callers.size(); busy != 0;) {
    poller.poll(std::chrono::seconds(1), [&](std::size_t number, std::span<char> scratch) {
      Caller& caller = callers[number];
      const int completed = caller.client->receive(scratch);
      if (completed > caller.awaited) throw std::runtime_error("the server sent a response that nobody asked for");
      caller.awaited -= completed;
      if (completed == 0 || caller.awaited != 0) return;
      const Clock::time_point now = Clock::now();
      meter.record(options.depth, now - caller.sent_at);
      if (reconnects) caller.client.reset();
      if (now >= last_call) {
        --busy;
        return;
      }
      if (reconnects) connect(number);
      call(caller, now);
    });
  }
  return meter.stop();
}

}  // namespace bench
