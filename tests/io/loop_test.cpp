#include <doctest/doctest.h>
#include <sluice/io/loop.hpp>
#include <sluice/reactive.hpp>
#include <sluice/reactive/detail/mailbox.hpp>
#include <support/eventually.hpp>

#include <atomic>

using namespace sluice;
using namespace std::chrono_literals;
using support::eventually;

TEST_CASE("a loop's timer never fires early, even when set after the loop was held") {
  std::atomic<Duration> waited = Duration::zero();
  io::Loop loop("test");
  loop.mailbox()->post([&] {
    std::this_thread::sleep_for(30ms);
    mono::just(detail::now()).delay_element(20ms).subscribe([&](Instant start) { waited = detail::now() - start; });
  });
  REQUIRE(eventually([&] { return waited.load() != Duration::zero(); }));
  CHECK(waited.load() >= 20ms);
}

TEST_CASE("a sleeping loop wakes for a timer that is nearer than the one it was waiting for") {
  std::atomic<int> fired = 0;
  io::Loop loop("test");
  for (const Duration delay : {Duration(1h), Duration(1ms), Duration(100us)}) {
    const int expected = fired + 1;
    loop.mailbox()->post([&, delay] {
      mono::just(0).delay_element(delay).subscribe([&](int) { ++fired; });
      if (delay == 1h) ++fired;
    });
    CHECK(eventually([&] { return fired == expected; }));
  }
}

TEST_CASE("an endless source starves neither mail nor timers, and quitting cancels it and refuses later mail") {
  std::atomic<bool> fired = false;
  bool cancelled = false;
  io::Loop loop("test");
  loop.mailbox()->post([&] {
    flux::range(std::int64_t{0}, std::int64_t{1} << 62)
        .do_on_cancel([&] { cancelled = true; })
        .subscribe([](std::int64_t) {});
  });
  loop.mailbox()->post([&] { mono::just(0).delay_element(1ms).subscribe([&](int) { fired = true; }); });
  CHECK(eventually([&] { return fired.load(); }));
  loop.quit();
  loop.join();
  CHECK(cancelled);
  CHECK_FALSE(loop.mailbox()->post([] {}));
}
