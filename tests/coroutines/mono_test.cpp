#include "helpers.hpp"

#include <thread>

namespace coroutine_tests {
namespace {

Mono<int> doubled(Mono<int> number) { co_return 2 * co_await number; }

Mono<int> value_or(Mono<int> number, int fallback) { co_return (co_await as_optional(number)).value_or(fallback); }

template <class Result>
Mono<int> returning(Result result) {
  co_return result;
}

TEST_CASE("awaiting a Mono gives its value, whether it is ready, computed or late") {
  CHECK(doubled(mono::just(1)).block() == 2);
  CHECK(doubled(mono::from_callable([] { return 2; })).block() == 4);
  CHECK(doubled(later(3)).block() == 6);
  CHECK(doubled(later(3).map([](int n) { return n + 1; })).block() == 8);
}

TEST_CASE("a coroutine does nothing until it is subscribed, and frees its parameters if it never is") {
  const auto runs = std::make_shared<int>(0);
  const auto count = [](std::shared_ptr<int> counter) -> Mono<void> {
    ++*counter;
    co_return;
  };
  {
    const Mono<void> unused = count(runs);
    CHECK(runs.use_count() == 2);
  }
  CHECK(*runs == 0);
  CHECK(runs.use_count() == 1);
  count(runs).block();
  CHECK(*runs == 1);
}

TEST_CASE("an empty Mono throws when awaited, naming the line, unless an optional is asked for") {
  CHECK_THROWS_WITH_AS(doubled(mono::empty()).block(), doctest::Contains("co_await (mono_test.cpp:8)"),
                       NoSuchElementError);
  CHECK(value_or(mono::empty(), 7).block() == 7);
  CHECK(value_or(returning(std::nullopt), 7).block() == 7);
  CHECK(value_or(later(1), 7).block() == 1);
}

TEST_CASE("co_return takes a value, an optional, emptiness or an error") {
  CHECK(returning(short{1}).block() == 1);
  CHECK(returning(std::optional(2)).block() == 2);
  CHECK_FALSE(returning(std::optional<int>()).block());
  CHECK_FALSE(returning(mono::empty()).block());
  CHECK_THROWS_AS(returning(mono::error(Refused("no"))).block(), Refused);
  CHECK(mono::defer([]() -> Mono<Numbers> { co_return {1, 2}; }).block() == Numbers{1, 2});
}

TEST_CASE("values that cannot be copied move through, and a shared Mono keeps its own") {
  const auto boxed = []() -> Mono<std::unique_ptr<int>> { co_return co_await mono::just(std::make_unique<int>(5)); };
  CHECK(mono::defer([&]() -> Mono<int> { co_return *co_await boxed(); }).block() == 5);
  const auto twice = [](Mono<std::string> text) -> Mono<std::string> {
    const std::string first = co_await text;
    co_return first + co_await text;
  };
  CHECK(twice(mono::just("ab")).block() == "abab");
}

TEST_CASE("errors become exceptions and back, and keep their type") {
  const auto caught = [](Mono<int> number) -> Mono<std::string> {
    try {
      co_await number;
    } catch (const Refused& refused) {
      co_return refused.what();
    }
    co_return co_await mono::just("no error");
  };
  const auto throwing = []() -> Mono<int> {
    co_await mono::delay(1ms);
    throw Refused("thrown");
  };
  CHECK(caught(mono::error(Refused("signalled"))).block() == "signalled");
  CHECK(caught(doubled(throwing())).block() == "thrown");
  CHECK(doubled(throwing()).on_error_return<Refused>(9).block() == 9);
}

TEST_CASE("a second subscription is an error that names defer, and defer allows it") {
  const Mono<int> once = later(1);
  CHECK(once.block() == 1);
  CHECK_THROWS_WITH_AS(once.block(), doctest::Contains("defer()"), IllegalStateError);
  CHECK_THROWS_WITH_AS(doubled(once).block(), doctest::Contains("helpers.hpp"), IllegalStateError);
  const Mono<int> again = mono::defer([] { return later(1); });
  CHECK(again.block() == 1);
  CHECK(again.block() == 1);
}

TEST_CASE("the subscriber's Context and thread are the body's after every kind of suspension") {
  const auto user = [] { return Context::current().get<std::string>("user"); };
  const auto body = [&]() -> Mono<Events> {
    const auto thread = std::this_thread::get_id();
    Events seen{user()};
    co_await later(1);
    seen.push_back(user());
    seen.push_back(co_await mono::from_callable(user).subscribe_on(bounded_elastic()));
    seen.push_back(co_await mono::from_callable(user).delay_element(1ms).context_write(Context().put("user", "bo")));
    co_await later(1).publish_on(parallel());
    seen.push_back(user());
    CHECK(std::this_thread::get_id() == thread);
    co_return seen;
  };
  const Mono<Events> run = mono::defer(body).context_write(Context().put("user", "al"));
  CHECK(run.block() == Events{"al", "al", "al", "bo", "al"});
  CHECK(run.subscribe_on(single()).block() == Events{"al", "al", "al", "bo", "al"});
}

}  // namespace
}  // namespace coroutine_tests
