#include <sluice/test.hpp>

#include <doctest/doctest.h>

using namespace sluice;
using namespace std::chrono_literals;
using test::StepVerifier;

namespace {

/// Carries the number of times that it has been copied and moved.
struct Travelled {
  Travelled() = default;
  Travelled(const Travelled& other) : copies(other.copies + 1), moves(other.moves) {}
  Travelled(Travelled&& other) noexcept : copies(other.copies), moves(other.moves + 1) {}

  int copies = 0;
  int moves = 0;
};

/// Its copies and moves on reaching a subscriber that takes it by reference.
template <class P>
std::pair<int, int> journey(const P& pipeline) {
  test::VirtualTime time;
  std::pair counts(-1, -1);
  pipeline.subscribe([&](const Travelled& value) { counts = {value.copies, value.moves}; });
  time.advance_by(1h);
  return counts;
}

struct alignas(128) WideValue {
  int n;
};

}  // namespace

TEST_CASE("steps that only look at an element neither copy nor move it") {
  const auto made = mono::from_callable([] { return Travelled(); }).flux();
  const auto watched = made.filter([](const Travelled&) { return true; }).do_on_next([](const Travelled&) {});
  CHECK(journey(watched.take(1).skip(0).switch_if_empty(made).context_write(Context())) == std::pair(0, 0));
  CHECK(journey(made.map([](Travelled&& value) { return std::move(value); })) == std::pair(0, 1));
}

TEST_CASE("queues, timers and hops move an element and never copy it") {
  const auto made = mono::from_callable([] { return Travelled(); }).flux();
  const auto inner = [](Travelled value) { return mono::just(std::move(value)); };
  CHECK(journey(made.delay_elements(1s).flat_map(inner).subscribe_on(single()).publish_on(single())).first == 0);
}

TEST_CASE("a source that can be subscribed again makes one copy each time") {
  CHECK(journey(mono::just(Travelled())).first == 1);
  CHECK(journey(flux::just(Travelled())).first == 1);
}

TEST_CASE("move-only values flow through, and a second subscription to them is a clear error") {
  const auto boxes = flux::just(std::make_unique<int>(1), std::make_unique<int>(2));
  StepVerifier::with_virtual_time(boxes.delay_elements(1s).publish_on(single()).collect_list())
      .assert_next([](const auto& list) { CHECK(*list.at(0) + *list.at(1) == 3); })
      .verify_complete();
  CHECK_THROWS_AS(boxes.block_last(), IllegalStateError);

  const std::string place = "just (moving_test.cpp:" + std::to_string(__LINE__ + 1) + ")";
  const auto box = mono::just(std::make_unique<int>(3));
  CHECK(**box.block() == 3);
  StepVerifier::create(box).verify_error(place +
                                         " holds values that cannot be copied, so it can be subscribed only once; "
                                         "wrap it in defer() to make new ones each time");
}

TEST_CASE("over-aligned elements stay aligned in queues") {
  const auto wide = flux::range(0, 20).map([](int n) { return WideValue{n}; }).delay_elements(1s).publish_on(single());
  const auto is_aligned = [](const WideValue& value) { return reinterpret_cast<std::uintptr_t>(&value) % 128 == 0; };
  StepVerifier::with_virtual_time(wide.filter(is_aligned)).expect_next_count(20).verify_complete();
}
