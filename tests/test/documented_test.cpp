// The examples of docs/testing.md.
#include <sluice/test.hpp>

#include <doctest/doctest.h>

namespace documented {

using namespace sluice::test;
using namespace std::chrono_literals;
namespace flux = sluice::flux;

TEST_CASE("the manual's scripts pass") {
  CHECK_NOTHROW(StepVerifier::create(flux::just("ada", "bo").map([](std::string name) { return name.size(); }))
                    .expect_next(3, 2)
                    .verify_complete());
  CHECK(StepVerifier::with_virtual_time(flux::interval(1h).take(3))
            .expect_no_event(1h)
            .expect_next(0)
            .then_await(2h)
            .expect_next(1, 2)
            .verify_complete() == 3h);
  TestPublisher<int> prices;
  StepVerifier::create(prices.flux().take(2))
      .then([&] { prices.assert_requested(2); })
      .then([&] { prices.next(10, 12); })
      .expect_next(10, 12)
      .verify_complete();
  prices.assert_cancelled();
}

TEST_CASE("VirtualTime runs all that is due when it is advanced") {
  int ticks = 0;
  VirtualTime time;
  flux::interval(1s).subscribe([&](auto) { ++ticks; });
  time.advance_by(1min);
  CHECK(ticks == 60);
}

}  // namespace documented
