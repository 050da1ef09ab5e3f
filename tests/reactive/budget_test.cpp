#include "outcome.hpp"

using namespace sluice;
using namespace std::chrono_literals;
using support::outcome;

namespace {

Flux<int> pair_from(int first) { return flux::range(first, 2); }

}  // namespace

TEST_CASE("an emitter's loop does not overflow synchronous steps once the turn's budget is spent") {
  const auto loop = [](const FluxEmitter<int>& out) {
    for (int n = 0; n < 5000; ++n) out.next(n);
    out.complete();
  };
  CHECK(outcome(flux::create<int>(loop, OverflowStrategy::buffer(16)).concat_map(pair_from).count()) ==
        "10000 complete");
}

TEST_CASE("a loop that feeds a multicast sink does not overflow synchronous steps") {
  const test::VirtualTime time;
  const auto sink = sinks::many().multicast().on_backpressure_buffer<int>();
  int received = 0;
  sink.as_flux().concat_map(pair_from).subscribe([&received](int) { ++received; });
  for (int n = 0; n < 5000; ++n) sink.try_emit_next(n);
  CHECK(received == 10000);
}

TEST_CASE("an emitter that answers each request at once yields to other streams") {
  constexpr int limit = 100'000;
  int emitted = 0;
  const auto on_demand = [&emitted](const FluxEmitter<int>& out) {
    out.on_request([out, &emitted](Demand) {
      if (emitted < limit) out.next(++emitted);
    });
  };
  const Flux<int> endless = flux::create<int>(on_demand).concat_map([](int n) { return mono::just(n); });
  endless.take(0s).then().block();
  CHECK(emitted < limit);
}
