// `./dev soak` runs this at full length, by setting SOAK_SECONDS and SOAK_STREAMS.
#include <doctest/doctest.h>
#include <soak/audience.hpp>
#include <soak/content.hpp>
#include <soak/visits.hpp>
#include <support/certificates.hpp>
#include <support/eventually.hpp>
#include <support/sanitizer.hpp>
#include <support/scratch_folder.hpp>
#include <support/served_program.hpp>

#include <sys/resource.h>

#include <csignal>
#include <future>

namespace soak {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

std::size_t setting(const char* variable, std::size_t otherwise) {
  const char* text = std::getenv(variable);
  return text != nullptr ? std::stoul(text) : otherwise;
}

void allow_descriptors(std::size_t count) {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  REQUIRE_MESSAGE(limit.rlim_max >= count, "raise `ulimit -Hn`, or ask for fewer streams");
  setrlimit(RLIMIT_NOFILE, &limit);
}

struct Usage {
  std::size_t descriptors;
  std::size_t heap;
  std::size_t resident;
};

class Soak {
 public:
  explicit Soak(const support::ServedProgram& server)
      : server_(server),
        site_{server.port, static_cast<std::uint16_t>(std::stoi(observer_.request("GET", "/secure-port").body))} {
    // libuv sets a descriptor aside when a loop gets its first connection.
    empty_caches();
    std::this_thread::sleep_for(100ms);
  }

  /// Keeps `streams` open beside the visitors for `length`, and until each kind of visit has been made.
  void run(std::size_t streams, Clock::duration length, bool with_time_outs) {
    Audience audience(site_, streams, ++seed_);
    end_ = Clock::now() + length;
    std::vector<std::future<void>> visitors;
    for (const auto* visits : {&orderly_visits, &orderly_visits, &rude_visits, &rude_visits}) {
      visitors.push_back(start_visitor(*visits));
    }
    if (with_time_outs) {
      for (const Visit& visit : overlong_visits) visitors.push_back(start_visitor({visit}));
    }
    try {
      watch(audience);
    } catch (...) {
      end_ = Clock::now();
      throw;
    }
    for (std::future<void>& visitor : visitors) visitor.get();
    audience.disperse();
    std::printf("So far: %lu visits, %lu events on lasting streams, %lu connections, %lu bytes checked\n",
                visits_.load(), events_ += audience.events(), site_.connections.load(), site_.checked_bytes.load());
  }

  /// Each port has two loops, and deals connections to them in turn.
  void empty_caches() const {
    for (const bool tls : {false, false, true, true}) {
      support::Client client = site_.connect({.tls = tls});
      client.request("DELETE", "/caches");
      client.half_close();
      client.read_until_closed();
    }
  }

  /// It is taken with one connection open.
  Usage measure() {
    const std::size_t heap = std::stoul(observer_.request("GET", "/heap").body);
    return {server_.open_descriptors(), heap, server_.resident_bytes()};
  }

  Usage report(const std::string& when) {
    const Usage usage = measure();
    std::printf("%-12s %6zu descriptors, %7zu KiB of heap in use, %7zu KiB resident\n", when.c_str(), usage.descriptors,
                usage.heap / 1024, usage.resident / 1024);
    std::fflush(stdout);
    return usage;
  }

 private:
  void watch(Audience& audience) {
    constexpr int rounds_per_minute = 30;
    const Clock::time_point start = Clock::now();
    for (int round = 0; round == 0 || Clock::now() < end_.load(); ++round) {
      audience.play_round();
      if (round % rounds_per_minute == 0) report("at " + std::to_string((Clock::now() - start) / 1s) + " s");
      std::this_thread::sleep_until(std::min(start + (round + 1) * 2s, end_.load()));
    }
  }

  std::future<void> start_visitor(const std::vector<Visit>& visits) {
    return std::async(std::launch::async, [this, visits, dice = Dice(++seed_)]() mutable {
      for (std::size_t made = 0; made < visits.size() || Clock::now() < end_.load(); ++made, ++visits_) {
        const Visit& visit = visits[made % visits.size()];
        try {
          visit.make(site_, dice);
        } catch (const std::exception& failure) {
          end_ = Clock::now();
          throw std::runtime_error(std::string(visit.name) + ": " + failure.what());
        }
        std::this_thread::sleep_for(20ms);
      }
    });
  }

  const support::ServedProgram& server_;
  support::Client observer_{server_.port};
  const Site site_;
  std::atomic<Clock::time_point> end_;
  std::atomic<std::uint64_t> visits_ = 0;
  std::uint64_t events_ = 0;
  std::uint64_t seed_ = 0;
};

}  // namespace

TEST_CASE("streams, steady requests and rude clients get no wrong byte, and leave no memory or descriptor behind") {
  const std::size_t streams = setting("SOAK_STREAMS", 1000);
  allow_descriptors(streams + streams / 8 + 200);
  const support::ScratchFolder folder;
  folder.write("files/content", content(0, largest_content));
  std::filesystem::copy(support::Authority::shared_identity().certificate, folder / "certificate.pem");
  std::filesystem::copy(support::Authority::shared_identity().key, folder / "key.pem");
  support::ServedProgram server(SERVER_PROGRAM, "--log.level error", "cd '" + folder / "" + "'; ");
  Soak soak(server);

  // The baseline follows a little of everything, since the first use of each part sets up what it keeps for good.
  const Usage start = soak.report("at the start");
  soak.run(40, 1s, false);
  soak.empty_caches();
  CHECK(support::eventually([&] { return server.open_descriptors() <= start.descriptors; }));
  const Usage baseline = soak.report("baseline");

  soak.run(streams, std::chrono::seconds(setting("SOAK_SECONDS", 4)), true);

  // For libuv's table of descriptors, and for what malloc and the blocking pool's threads keep at hand.
  constexpr std::size_t slack = std::size_t{3} << 20;
  // What `serve` lets malloc keep, overall and for each of the four loops. A sanitizer's allocator keeps more.
  constexpr std::size_t kept = std::size_t{48 + 4 * 32} << 20;
  CHECK(support::eventually([&] {
    soak.empty_caches();
    std::this_thread::sleep_for(500ms);
    const Usage usage = soak.measure();
    return usage.descriptors <= start.descriptors && usage.heap <= baseline.heap + slack &&
           (support::is_sanitized || usage.resident <= usage.heap + kept);
  }));
  soak.report("at the end");

  server.process.signal(SIGTERM);
  CHECK(server.process.read_rest() == "");
  CHECK(server.process.wait() == 0);
}

}  // namespace soak
