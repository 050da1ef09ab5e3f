#include <sluice/test.hpp>

#include <doctest/doctest.h>

#include <thread>

using namespace sluice;
using test::StepVerifier;
using test::TestPublisher;

TEST_CASE("a TestPublisher emits by hand and reports the exact demand") {
  const TestPublisher<std::string> words;
  CHECK_THROWS_AS(words.assert_subscribers(1), test::AssertionError);
  StepVerifier::create(words.flux(), 1000)
      .then([&] { words.next("a", "b").assert_requested(998); })
      .expect_next("a", "b")
      .then([&] { CHECK_THROWS_AS(words.assert_requested(1), test::AssertionError); })
      .then_request(unbounded)
      .then([&] { words.next("c").assert_requested(unbounded); })
      .then([&] { words.emit("d"); })
      .expect_next("c", "d")
      .verify_complete();
  CHECK(words.subscribers() == 0);
  CHECK(words.subscriptions() == 1);
  CHECK_THROWS_AS(words.assert_cancelled(), test::AssertionError);
  CHECK_THROWS_AS(words.next("e"), IllegalStateError);
}

TEST_CASE("a TestPublisher's Mono ends at its first element, which may be move-only") {
  const TestPublisher<std::unique_ptr<int>> boxes;
  StepVerifier::create(boxes.mono())
      .then([&] { boxes.next(std::make_unique<int>(3)); })
      .expect_next(std::make_unique<int>(3))
      .verify_complete();
  CHECK_NOTHROW(boxes.assert_cancelled());
  CHECK_THROWS_AS(boxes.assert_not_cancelled(), test::AssertionError);
}

TEST_CASE("a TestPublisher fails a subscriber that has no demand") {
  const TestPublisher<int> numbers;
  StepVerifier::create(numbers.flux(), 1)
      .then([&] { numbers.next(1, 2); })
      .expect_next(1)
      .verify_error<OverflowError>();
  CHECK(numbers.subscribers() == 0);
}

TEST_CASE("a TestPublisher gives each subscriber a copy, and a late one only the end") {
  test::VirtualTime time;
  const TestPublisher<std::string> words;
  std::string heard;
  for (int i = 0; i < 2; ++i) {
    words.flux().subscribe([&](std::string word) { heard += word; },
                           [&](const Error& error) { heard += error.what(); });
  }
  words.next("hi").error(Error("!"));
  CHECK(heard == "hihi!!");
  StepVerifier::create(words.flux()).verify_error("!");
}

TEST_CASE("a TestPublisher can be fed from another thread, under virtual time too") {
  const TestPublisher<int> numbers;
  std::jthread feeder;
  CHECK_NOTHROW(StepVerifier::with_virtual_time(numbers.flux())
                    .then([&] { feeder = std::jthread([&] { numbers.emit(1, 2, 3); }); })
                    .expect_next(1, 2, 3)
                    .verify_complete());
}
