#include <sluice/test.hpp>

#include <doctest/doctest.h>
#include <support/recorder.hpp>

#include <algorithm>
#include <deque>
#include <map>
#include <random>

using namespace sluice;
using namespace std::chrono_literals;

namespace {

struct NumberedTimer {
  NumberedTimer(int timer_number, std::vector<int>& log) : number(timer_number), fired(log) {}
  void fire() noexcept { fired.push_back(number); }

  int number;
  std::vector<int>& fired;
  detail::Timer timer{detail::callback<&NumberedTimer::fire>(this)};
};

/// A one-element container whose iterators note whether they outlive it.
struct Shelf {
  struct Cursor {
    using value_type = int;
    using difference_type = int;

    ~Cursor() { *outlived = *outlived || shelf.expired(); }
    int operator*() const { return at; }
    Cursor& operator++() {
      ++at;
      return *this;
    }
    bool operator==(const Cursor& other) const { return at == other.at; }

    std::weak_ptr<int> shelf;
    bool* outlived;
    int at;
  };

  Cursor begin() const { return {token, outlived, 0}; }
  Cursor end() const { return {token, outlived, 1}; }

  bool* outlived;
  std::shared_ptr<int> token = std::make_shared<int>();
};

}  // namespace

TEST_CASE("a source that an operator has left behind is freed before the recipe that it points into") {
  bool outlived = false;
  int received = 0;
  const auto moves_on = [&](int) {
    return flux::from_iterable(Shelf{&outlived}).skip(1).switch_if_empty(flux::range(1, 2));
  };
  flux::defer([&] { return moves_on(0); }).subscribe([&](int) { ++received; });
  flux::range(0, 2).flat_map(moves_on).subscribe([&](int) { ++received; });
  CHECK(received == 6);
  CHECK_FALSE(outlived);
}

TEST_CASE("endless sources share each turn's budget, take turns, and let timers fire") {
  test::VirtualTime time;
  int counts[3] = {};
  for (int& count : counts) flux::range(std::int64_t{0}, unbounded).subscribe([&count](auto) { ++count; });
  bool fired = false;
  mono::delay(0s).subscribe([&](auto) { fired = true; });
  std::fill(std::begin(counts), std::end(counts), 0);
  time.step();
  CHECK(fired);
  for (int turn = 1; turn < 9; ++turn) time.step();
  for (const int count : counts) CHECK(count == 3 * detail::Worker::turn_budget);
}

TEST_CASE("a filter that refuses everything still yields") {
  test::VirtualTime time;
  int seen = 0;
  flux::range(0, 1'000'000).filter([&](int) { return ++seen < 0; }).subscribe(std::make_shared<support::Recorder>(1));
  CHECK(seen == detail::Worker::turn_budget);
}

TEST_CASE("the stack does not grow with the number of elements") {
  std::uintptr_t lowest = UINTPTR_MAX;
  std::uintptr_t highest = 0;
  const auto recorder = std::make_shared<support::Recorder>(1);
  recorder->after_next = [&](int) {
    const auto frame = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
    lowest = std::min(lowest, frame);
    highest = std::max(highest, frame);
    recorder->subscription()->request(1);
  };
  const auto recovered = [](int n) { return mono::error<int>(Error("no")).on_error_return(n); };
  flux::range(1, 20'000).flat_map(recovered, 1).filter([](int n) { return n % 2 == 0; }).subscribe(recorder);
  CHECK(recorder->signals().ends_with("20000 complete"));
  CHECK(highest - lowest < 32 * 1024);
}

TEST_CASE("timers fire by deadline and then by start, under random starts and stops") {
  for (unsigned seed = 0; seed < 10; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    test::VirtualTime time;
    std::vector<int> fired;
    std::vector<int> expected;
    std::deque<NumberedTimer> timers;
    for (int number = 0; number < 200; ++number) timers.emplace_back(number, fired);
    // A multimap keeps equal keys in the order that they were added.
    std::multimap<Duration, int> model;
    for (int move = 0; move < 1000; ++move) {
      NumberedTimer& chosen = timers[random() % timers.size()];
      std::erase_if(model, [&](const auto& entry) { return entry.second == chosen.number; });
      if (random() % 4 == 0) {
        chosen.timer.stop();
      } else {
        const Duration delay(random() % 60);
        chosen.timer.start(delay);
        model.emplace(time.elapsed() + delay, chosen.number);
      }
      if (random() % 20 != 0) continue;
      time.advance_by(Duration(random() % 10));
      for (; !model.empty() && model.begin()->first <= time.elapsed(); model.erase(model.begin())) {
        expected.push_back(model.begin()->second);
      }
    }
    CHECK(expected.size() > 100);
    CHECK(fired == expected);
  }
}

TEST_CASE("a worker that shuts down cancels its subscriptions, and their handles stay safe") {
  std::vector<SignalType> ends;
  Disposable handle;
  {
    const test::VirtualTime time;
    const auto ticks = flux::interval(1s).do_finally([&](SignalType end) { ends.push_back(end); });
    handle = ticks.subscribe();
    ticks.subscribe_on(single()).do_on_cancel([ticks] { ticks.subscribe(); }).subscribe();
    CHECK_FALSE(handle.is_disposed());
  }
  CHECK(handle.is_disposed());
  handle.dispose();
  CHECK(ends.size() >= 2);
  CHECK(std::count(ends.begin(), ends.end(), SignalType::cancel) == std::ssize(ends));
}
