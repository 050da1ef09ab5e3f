#pragma once

#include <sluice/reactive.hpp>
#include <sluice/test/virtual_time.hpp>

#include <doctest/doctest.h>

#include <string>

namespace support {

/// What a pipeline does in its first virtual hour, with unbounded demand: `1 2 complete`, or `1 error(why)`.
std::string outcome_of_text(const sluice::Flux<std::string>& texts);

template <class P>
std::string outcome(const P& pipeline) {
  using Value = sluice::detail::ElementOf<P>;
  const auto print = [](Value value) { return sluice::detail::print(value); };
  return outcome_of_text(sluice::Flux<Value>(pipeline.source()).map(print));
}

/// `count` numbers from 1, and then an error.
sluice::Flux<int> failing_after(int count, const std::string& message = "boom");

}  // namespace support
