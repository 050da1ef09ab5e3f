#include <sluice/reactive.hpp>

#include <doctest/doctest.h>

#include <thread>

TEST_CASE("subscribe_on leaves the calling thread") {
  const auto id = sluice::mono::from_callable([] { return std::this_thread::get_id(); });
  CHECK(*id.subscribe_on(sluice::single()).block() != std::this_thread::get_id());
}
