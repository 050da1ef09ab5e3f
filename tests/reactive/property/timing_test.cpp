// Random pipelines of timed operators, against a model that computes when each signal comes.
#include "dice.hpp"

#include <sluice/reactive.hpp>
#include <sluice/test/virtual_time.hpp>

#include <doctest/doctest.h>

#include <algorithm>

namespace property::timing {
namespace {

using namespace sluice;

/// Nanoseconds since subscription, and the element.
using Event = std::pair<std::int64_t, int>;
using Events = std::vector<Event>;

struct Timeline {
  Flux<int> flux;
  Events events;
  std::int64_t end;
  std::string text;
};

/// Drawn from so many values that events with unrelated causes do not coincide.
std::int64_t span(Dice& dice) { return dice.between(1, 1'000'000'000); }

Timeline random_timeline(Dice& dice, int operators);

Timeline other(Timeline& it, Dice& dice) {
  Timeline made = random_timeline(dice, dice.between(0, 1));
  it.text += "{" + made.text + "}";
  return made;
}

void add_shifted(Events& to, const Events& events, std::int64_t shift) {
  const auto is_before = [](std::int64_t time, const Event& event) { return time < event.first; };
  for (const auto& [time, value] : events) {
    to.emplace(std::upper_bound(to.begin(), to.end(), time + shift, is_before), time + shift, value);
  }
}

void stop_at(Timeline& it, std::int64_t time) {
  std::erase_if(it.events, [time](const Event& event) { return event.first > time; });
  it.end = std::min(it.end, time);
}

void delay_subscription(Timeline& it, Dice& dice) {
  const std::int64_t delay = span(dice);
  it.flux = it.flux.delay_subscription(Duration(delay));
  add_shifted(it.events, std::exchange(it.events, {}), delay);
  it.end += delay;
}

void delay_elements(Timeline& it, Dice& dice) {
  const std::int64_t delay = span(dice) / 4;
  // The buffer keeps the delay from slowing the steps before it.
  it.flux = it.flux.on_backpressure_buffer(10'000).delay_elements(Duration(delay));
  std::int64_t free_at = 0;
  for (Event& event : it.events) event.first = free_at = std::max(free_at, event.first) + delay;
  it.end = std::max(it.end, free_at);
}

void take_for(Timeline& it, Dice& dice) {
  const std::int64_t limit = 2 * span(dice);
  it.flux = it.flux.take(Duration(limit));
  stop_at(it, limit);
}

void skip_for(Timeline& it, Dice& dice) {
  const std::int64_t limit = span(dice);
  it.flux = it.flux.skip(Duration(limit));
  std::erase_if(it.events, [limit](const Event& event) { return event.first < limit; });
}

void timeout(Timeline& it, Dice& dice) {
  const std::int64_t limit = span(dice);
  it.flux = it.flux.timeout(Duration(limit)).on_error_complete();
  std::int64_t deadline = limit;
  for (const Event& event : it.events) {
    if (event.first < deadline) deadline = event.first + limit;
  }
  stop_at(it, deadline);
}

void merge(Timeline& it, Dice& dice) {
  const Timeline second = other(it, dice);
  it.flux = it.flux.merge_with(second.flux);
  add_shifted(it.events, second.events, 0);
  it.end = std::max(it.end, second.end);
}

void concat(Timeline& it, Dice& dice) {
  const Timeline second = other(it, dice);
  it.flux = it.flux.concat_with(second.flux);
  add_shifted(it.events, second.events, it.end);
  it.end += second.end;
}

void switch_map(Timeline& it, Dice& dice) {
  const std::int64_t outer_end = it.end;
  const Timeline inner = other(it, dice);
  it.flux = it.flux.switch_map([flux = inner.flux](int) { return flux; });
  for (const auto& [start, value] : std::exchange(it.events, {})) {
    std::erase_if(it.events, [start](const Event& event) { return event.first > start; });
    add_shifted(it.events, inner.events, start);
    it.end = std::max(outer_end, start + inner.end);
  }
}

void sample(Timeline& it, Dice& dice) {
  const std::int64_t period = span(dice) / 2 + 100'000'000;
  it.flux = it.flux.sample(Duration(period));
  for (const auto& [time, value] : std::exchange(it.events, {})) {
    const std::int64_t tick = std::min((time / period + 1) * period, it.end);
    if (!it.events.empty() && it.events.back().first == tick) it.events.pop_back();
    it.events.emplace_back(tick, value);
  }
}

void count_in_batches(Timeline& it, Dice& dice) {
  const std::int64_t limit = span(dice);
  const auto size_of = [](const std::vector<int>& batch) { return static_cast<int>(batch.size()); };
  it.flux = it.flux.buffer_timeout(3, Duration(limit)).map(size_of);
  const Events events = std::exchange(it.events, {});
  for (std::size_t next = 0; next < events.size();) {
    const std::int64_t deadline = events[next].first + limit;
    int size = 0;
    for (; size < 3 && next < events.size() && events[next].first < deadline; ++next) ++size;
    it.events.emplace_back(size == 3 ? events[next - 1].first : std::min(deadline, it.end), size);
  }
}

void hop(Timeline& it, Dice& dice) {
  it.flux = dice.one_in(2) ? it.flux.subscribe_on(parallel()) : it.flux.publish_on(parallel());
}

constexpr std::pair<const char*, void (*)(Timeline&, Dice&)> timed_operations[] = {
    {"delay_subscription", delay_subscription},
    {"delay_elements", delay_elements},
    {"take", take_for},
    {"skip", skip_for},
    {"timeout", timeout},
    {"merge_with", merge},
    {"concat_with", concat},
    {"switch_map", switch_map},
    {"sample", sample},
    {"buffer_timeout", count_in_batches},
    {"hop", hop}};

Timeline random_timeline(Dice& dice, int operators) {
  Events events;
  std::int64_t time = 0;
  for (int left = dice.between(0, 6); left > 0; --left) {
    time += span(dice) / 2;
    events.emplace_back(time, dice.between(0, 99));
  }
  const auto on_time = [](Event event) { return mono::just(event.second).delay_element(Duration(event.first)); };
  const std::int64_t rest = span(dice) / 2;
  const Flux<int> source = flux::from_iterable(events).flat_map(on_time);
  Timeline made{source.concat_with(flux::empty<int>().delay_subscription(Duration(rest))), events, time + rest,
                detail::print(events)};
  for (int i = 0; i < operators; ++i) {
    const auto& [name, apply] = dice.among(timed_operations);
    made.text += std::string(" | ") + name;
    apply(made, dice);
  }
  return made;
}

}  // namespace

TEST_CASE("random timed pipelines signal when a plain model does, up to a random cancellation") {
  for (unsigned seed = 0; seed < 1000; ++seed) {
    Dice dice(seed);
    test::VirtualTime time;
    Timeline model = random_timeline(dice, dice.between(1, 4));
    INFO("seed ", seed, ": ", model.text);
    Events seen;
    std::int64_t end = -1;
    const Disposable subscription =
        model.flux.do_finally([&](SignalType) { end = time.elapsed().count(); }).subscribe([&](int value) {
          seen.emplace_back(time.elapsed().count(), value);
        });
    const std::int64_t cancel_at = dice.one_in(3) ? 3 * span(dice) : model.end + 1;
    time.advance_by(Duration(cancel_at));
    subscription.dispose();
    time.advance_by(Duration::zero());
    stop_at(model, cancel_at);
    CHECK(detail::print(seen) == detail::print(model.events));
    CHECK(end == model.end);
    CHECK_MESSAGE(!time.step(), "something still runs after the end");
  }
}

}  // namespace property::timing
