#include <sluice/test.hpp>

#include <doctest/doctest.h>

using namespace sluice;
using namespace std::chrono_literals;
using test::StepVerifier;

namespace {

std::string current_user() { return Context::current().get_or("user", "nobody"); }
Context as_user(const char* name) { return Context().put("user", name); }

}  // namespace

TEST_CASE("a Context is immutable, and refuses a missing key or another type") {
  const Context first = as_user("ada").put("id", 1);
  const Context second = first.put("id", 2).remove("user");
  CHECK(first.get<int>("id") == 1);
  CHECK(second.get<int>("id") == 2);
  CHECK(second.size() == 1);
  CHECK(second.put_all(first).get<int>("id") == 1);
  CHECK_THROWS_AS(second.get<std::string>("user"), NoSuchElementError);
  CHECK_THROWS_AS(second.get<long>("id"), IllegalStateError);
}

TEST_CASE("each step sees what was written after it, across timers") {
  const auto add_user = [](const std::string& seen) { return seen + " " + current_user(); };
  const auto seen = mono::from_callable(current_user).delay_element(1s).map(add_user).context_write(as_user("ada"));
  StepVerifier::with_virtual_time(seen.delay_element(1s).map(add_user).context_write(as_user("bo")).map(add_user))
      .expect_next("ada ada bo nobody")
      .verify_complete();
}

TEST_CASE("subscriptions that share a worker keep their own Context when sources yield") {
  const auto strangers = [](const std::string& name) {
    return flux::range(0, 10'000)
        .filter([name](int) { return current_user() != name; })
        .context_write(as_user(name.c_str()));
  };
  StepVerifier::create(flux::just("ada", "bo").flat_map(strangers)).verify_complete();
}

TEST_CASE("a subscribe inside a callback starts with an empty Context") {
  std::string seen;
  const auto nested = [&](int) { mono::from_callable(current_user).subscribe([&](std::string user) { seen = user; }); };
  mono::just(1).do_on_next(nested).context_write(as_user("ada")).subscribe();
  CHECK(seen == "nobody");
}

TEST_CASE("do_on_discard gets what earlier steps filter out or still hold at a cancellation") {
  std::vector<int> discarded;
  const auto keep = [&](int n) { discarded.push_back(n); };
  const auto odd = flux::range(1, 6).filter([](int n) { return n % 2 == 1; }).publish_on(single());
  StepVerifier::with_virtual_time(odd.do_on_discard(keep).skip(1), 1)
      .expect_next(3)
      .then_await()
      .then_cancel()
      .verify();
  CHECK(discarded == std::vector{2, 4, 6, 5});
}
