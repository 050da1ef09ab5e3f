#include <sluice/test.hpp>

#include <doctest/doctest.h>
#include <pthread.h>
#include <support/recorder.hpp>

#include <atomic>

using namespace sluice;
using namespace std::chrono_literals;
using test::StepVerifier;

namespace {

using Trail = Flux<std::string>;

/// The name of a scheduler that these tests made, or else "caller".
std::string this_place() {
  char name[16] = {};
  pthread_getname_np(pthread_self(), name, sizeof name);
  return name[0] == '@' ? std::string(name, 1, 1) : "caller";
}

Trail trail_start() { return mono::from_callable(this_place).flux(); }
std::string add_place(const std::string& trail) { return trail + " " + this_place(); }

/// Where each step ran, and last where the subscriber was signalled.
std::string places(const Trail& trail) {
  std::string seen;
  StepVerifier::create(trail).assert_next([&](const std::string& steps) { seen = add_place(steps); }).verify_complete();
  return seen;
}

struct TwoSchedulers {
  Scheduler a = new_single("@a");
  Scheduler b = new_single("@b");
};

}  // namespace

TEST_CASE_FIXTURE(TwoSchedulers, "subscribe_on moves the steps before it") {
  CHECK(places(trail_start().map(add_place).subscribe_on(a).map(add_place)) == "a a caller caller");
  CHECK(places(trail_start().subscribe_on(a).map(add_place).subscribe_on(b)) == "a b caller");
  CHECK(places(trail_start().subscribe_on(immediate()).publish_on(immediate()).map(add_place)) ==
        "caller caller caller");
}

TEST_CASE_FIXTURE(TwoSchedulers, "publish_on moves the steps after it, but not the subscriber") {
  const Trail on_a = trail_start().publish_on(a).map(add_place);
  CHECK(places(on_a.delay_elements(1ms).map(add_place)) == "caller a a caller");
  CHECK(places(on_a.publish_on(b).map(add_place)) == "caller a b caller");
  CHECK(places(on_a.subscribe_on(b).map(add_place)) == "b a caller caller");
  CHECK(places(trail_start().subscribe_on(b).publish_on(a).map(add_place)) == "b a caller");
}

TEST_CASE_FIXTURE(TwoSchedulers, "a combining operator is signalled where it subscribed") {
  const auto on_b = [this](const std::string&) { return trail_start().publish_on(b).map(add_place); };
  CHECK(places(trail_start().flat_map(on_b).map(add_place)) == "caller b caller caller");
  CHECK(places(trail_start().publish_on(a).flat_map(on_b).map(add_place)) == "a b a caller");
}

TEST_CASE_FIXTURE(TwoSchedulers, "an inner pipeline starts on its outer one's scheduler, even if it names the same") {
  const auto on_a = [this](const std::string&) { return trail_start().publish_on(a).map(add_place); };
  CHECK(places(trail_start().publish_on(a).flat_map(on_a)) == "a a caller");
}

TEST_CASE_FIXTURE(TwoSchedulers, "the Context crosses every hop") {
  const auto add_user = [](const std::string& trail) {
    return trail + " " + Context::current().get<std::string>("user");
  };
  const Trail trail = trail_start().map(add_user).subscribe_on(a).map(add_user).publish_on(b).map(add_user);
  CHECK(places(trail.context_write(Context().put("user", "ada"))) == "a ada ada ada caller");
}

TEST_CASE_FIXTURE(TwoSchedulers, "hops keep order and deliver an error behind its elements") {
  const auto failing = flux::range(0, 5001).map([](int n) { return n < 5000 ? n : throw Error("last"); });
  int expected = 0;
  StepVerifier::create(failing.subscribe_on(a).publish_on(b, 7).publish_on(a, unbounded))
      .then_consume_while([&](int n) { return n == expected++; })
      .verify_error("last");
  CHECK(expected == 5000);
}

TEST_CASE_FIXTURE(TwoSchedulers, "every element is delivered or discarded, wherever a cancellation catches it") {
  for (int taken = 1; taken < 400; taken += 13) {
    std::atomic<int> unaccounted = 0;
    auto token = std::make_shared<int>();
    flux::range(0, 1'000'000)
        .do_on_next([&unaccounted, token](int) { ++unaccounted; })
        .subscribe_on(a)
        .publish_on(b, 16)
        .take(taken)
        .do_on_discard([&unaccounted, token](int) { --unaccounted; })
        .block_last();
    REQUIRE(support::eventually([&] { return token.use_count() == 1; }));
    CHECK(unaccounted == taken);
  }
}

TEST_CASE("a scheduler can be destroyed right after a block that timed out across its hops") {
  for (int round = 0; round < 100; ++round) {
    const Scheduler brief = new_single("brief");
    CHECK_THROWS_AS(flux::never<int>().publish_on(brief).block_last(round * 2us), TimeoutError);
  }
}
