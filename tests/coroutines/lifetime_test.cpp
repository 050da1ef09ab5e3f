#include "helpers.hpp"

#include <string_view>

namespace coroutine_tests {
namespace {

/// Too long to be stored inside a std::string, so that a sanitizer sees a late use.
std::string long_text() { return std::string(100, 'x'); }

Mono<std::string> copy_later(const std::string& text) {
  co_await mono::delay(1ms);
  co_return text;
}

Mono<void> wait_inside(Events& events, const Guard& outer) {
  const Guard guard(events, "inside " + outer.name());
  co_await mono::never<int>().do_on_cancel([&] { events.push_back("cancelled " + guard.name()); });
}

Flux<int> guarded_ones(Events& events) {
  const Guard guard(events, "generator");
  for (;;) co_yield 1;
}

TEST_CASE("a recovering or contextual callback's argument outlives the call") {
  const auto message = [](const auto& error) -> Mono<std::string> { co_return co_await copy_later(error.what()); };
  const Mono<std::string> failing = mono::from_callable([]() -> std::string { throw Refused(long_text()); });
  CHECK(failing.on_error_resume(message).block() == long_text());
  CHECK(failing.on_error_resume<Refused>(message).block() == long_text());
  const auto id = [](const Context& context) -> Mono<int> { co_return co_await later(context.get<int>("id")); };
  CHECK(mono::defer_contextual(id).context_write(Context().put("id", 7)).block() == 7);
  CHECK(flux::defer_contextual(id).context_write(Context().put("id", 7)).block_last() == 7);
}

TEST_CASE("cancelling cancels what is awaited, then destroys the frames from the innermost out") {
  for (const bool through_operator : {false, true}) {
    Events events;
    const auto body = [&]() -> Mono<void> {
      const Guard guard(events, "outer");
      const Mono<void> inner = wait_inside(events, guard);
      co_await (through_operator ? inner.do_on_complete([] {}) : inner);
      events.emplace_back("went on");
    };
    VirtualTime time;
    Disposable running = body().subscribe();
    time.advance_by(1s);
    CHECK(events.empty());
    running.dispose();
    time.advance_by(0s);
    CHECK(events == Events{"cancelled inside outer", "inside outer", "outer"});
  }
}

TEST_CASE("a coroutine that cancels itself runs to its next await, even a ready one, and is destroyed there") {
  Events events;
  Disposable running;
  const auto body = [&]() -> Mono<void> {
    const Guard guard(events, "destroyed");
    co_await mono::delay(1s);
    running.dispose();
    events.push_back("not yet " + guard.name());
    co_await mono::just(1);
    events.emplace_back("went on");
  };
  VirtualTime time;
  running = body().subscribe();
  time.advance_by(1s);
  CHECK(events == Events{"not yet destroyed", "destroyed"});
}

TEST_CASE("locals outlive the callbacks of what is awaited, at its end and when one of them cancels") {
  Events events;
  Disposable running;
  const auto body = [&]() -> Mono<void> {
    {
      const Guard guard(events, "first");
      co_await later(1).do_finally([&](SignalType) { events.push_back("using " + guard.name()); });
    }
    const Guard guard(events, "second");
    co_await later(1).do_on_next([&](int) {
      running.dispose();
      events.push_back("using " + guard.name());
    });
  };
  VirtualTime time;
  running = body().subscribe();
  time.advance_by(1s);
  CHECK(events == Events{"using first", "first", "using second", "second"});
}

TEST_CASE("a generator that is cut short is destroyed before its reader goes on") {
  Events events;
  const auto body = [&]() -> Mono<void> {
    co_await guarded_ones(events).take(2).collect_list();
    events.emplace_back("taken");
    {
      auto reader = iterate(guarded_ones(events));
      co_await reader.next();
    }
    events.emplace_back("left");
  };
  body().block();
  CHECK(events == Events{"generator", "taken", "generator", "left"});
}

TEST_CASE("a cancelled coroutine is destroyed under its Context while the rest of the pipeline lives on") {
  Events events;
  const auto body = [&]() -> Flux<int> {
    const std::shared_ptr<void> on_exit(nullptr, [&](void*) { events.push_back(Context::current().get_or("id", "")); });
    auto reader = iterate(flux::interval(1s));
    while (co_await reader.next()) co_yield 1;
  };
  VirtualTime time;
  body().context_write(Context().put("id", "7")).take(1).delay_elements(1h).subscribe();
  time.advance_by(1s);
  CHECK(events == Events{"7"});
}

TEST_CASE("a flattening callback's captures and element outlive the call, however it takes the element") {
  const auto check = [](auto callback) {
    CHECK(flux::just(long_text()).flat_map(callback).block_last() == long_text());
    CHECK(mono::from_callable(long_text).flat_map(callback).block() == long_text());
  };
  check(copy_later);
  check([](const std::string& text) { return copy_later(text).subscribe_on(parallel()); });
  check([](std::string_view text) -> Mono<std::string> { co_return co_await copy_later(std::string(text)); });
  check([](auto&& text) -> Mono<std::string> { co_return co_await copy_later(text); });
  check([kept = long_text()](std::string) -> Mono<std::string> { co_return co_await copy_later(kept); });
}

TEST_CASE("an element that is converted to fit a reference parameter outlives the call") {
  const auto widened = [](const long& number) -> Mono<long> { co_return co_await later(1) + number; };
  CHECK(flux::range(1, 2).flat_map(widened).collect_list().block() == std::vector<long>{2, 3});
}

TEST_CASE("keep_alive holds an owner for as long as a coroutine's stream") {
  auto owner = detail::make_ref<detail::Lent<std::string, std::string>>(long_text());
  detail::Source source = copy_later(owner->argument).source();
  CHECK(detail::is_coroutine(source));
  CHECK_FALSE(detail::is_coroutine(mono::just(1).source()));
  CHECK(Mono<std::string>(detail::keep_alive(std::move(source), std::move(owner))).block() == long_text());
}

}  // namespace
}  // namespace coroutine_tests
