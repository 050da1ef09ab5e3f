#include <doctest/doctest.h>

#include <sluice/reactive/error.hpp>
#include <sluice/web/shared.hpp>
#include <support/eventually.hpp>

#include <atomic>
#include <vector>

using sluice::Shared;

TEST_CASE("copies of a Shared refer to one value, and results are copies") {
  const Shared<std::vector<int>> numbers;
  const auto add = [numbers](int number) { numbers.update([&](auto& all) { all.push_back(number); }); };
  add(1);
  auto&& first = numbers.read([](const std::vector<int>& all) -> const int& { return all.front(); });
  numbers.set({7});
  add(8);
  CHECK(first == 1);
  CHECK(numbers.get() == std::vector{7, 8});
  CHECK(Shared<int>().get() == 0);
  CHECK(Shared(std::make_unique<int>(3)).read([](const auto& held) { return *held; }) == 3);
}

TEST_CASE("no update of a Shared is lost or seen half done") {
  const Shared<std::pair<int, int>> twins;
  std::atomic<int> torn = 0;
  std::vector<std::thread> threads(4);
  for (std::thread& thread : threads) {
    thread = std::thread([twins, &torn] {
      for (int i = 0; i < 2000; ++i) {
        twins.update([](auto& both) { both = {both.first + 1, both.second + 1}; });
        if (twins.read([](const auto& both) { return both.first != both.second; })) ++torn;
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  CHECK(torn == 0);
  CHECK(twins.get() == std::pair(8000, 8000));
}

TEST_CASE("two threads can read a Shared at once") {
  const Shared<int> number;
  std::atomic<int> inside = 0;
  const auto meet = [&] {
    return number.read([&](int) {
      ++inside;
      return support::eventually([&] { return inside == 2; });
    });
  };
  bool other_met = false;
  std::thread other([&] { other_met = meet(); });
  CHECK(meet());
  other.join();
  CHECK(other_met);
}

TEST_CASE("a Shared used inside its own callback reads, refuses to update, and is then free again") {
  const Shared<int> number(1);
  const Shared<int> other(2);
  CHECK(number.update([&](int& value) { return value = number.get() + other.get(); }) == 3);
  CHECK_THROWS_AS(number.read([&](int) { number.set(4); }), sluice::IllegalStateError);
  CHECK_THROWS_AS(number.update([&](int&) { other.update([&](int&) { number.set(4); }); }), sluice::IllegalStateError);
  std::thread([&] { number.update([](int& value) { ++value; }); }).join();
  CHECK(number.get() == 4);
}
