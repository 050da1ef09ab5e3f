#pragma once

#include <sluice/reactive.hpp>
#include <sluice/test/virtual_time.hpp>

#include <doctest/doctest.h>

#include <chrono>
#include <memory>
#include <string>
#include <vector>

namespace coroutine_tests {

using namespace sluice;
using namespace std::chrono_literals;
using test::VirtualTime;

using Events = std::vector<std::string>;
using Numbers = std::vector<int>;

struct Refused : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A local whose destruction is recorded.
class Guard {
 public:
  Guard(Events& events, std::string name) : events_(events), name_(std::move(name)) {}
  Guard(const Guard&) = delete;
  Guard& operator=(const Guard&) = delete;
  ~Guard() { events_.push_back(name_); }

  const std::string& name() const noexcept { return name_; }

 private:
  Events& events_;
  std::string name_;
};

inline Mono<int> later(int value) {
  co_await mono::delay(1ms);
  co_return value;
}

}  // namespace coroutine_tests
