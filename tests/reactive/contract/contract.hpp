#pragma once

#include <sluice/reactive.hpp>

#include <doctest/doctest.h>

#include <compare>

/// The rules that every operator keeps, checked under virtual time. One line enters an operator:
///
///     CONTRACT("Flux::map", in.flux().map([=](Value v) { return in.call(v); }))
///     CONTRACT_EXCEPT("Flux::retry", recovers, in.flux().retry(2))
namespace contract {

/// An element whose live instances are counted. A moved-from one holds -1.
struct Value {
  Value(int value = 0) noexcept : n(value) { ++alive; }
  Value(const Value& other) noexcept : Value(other.n) {}
  Value(Value&& other) noexcept : Value(std::exchange(other.n, -1)) {}
  Value& operator=(const Value&) noexcept = default;
  Value& operator=(Value&& other) noexcept {
    n = std::exchange(other.n, -1);
    return *this;
  }
  ~Value() { --alive; }

  auto operator<=>(const Value&) const = default;
  friend std::ostream& operator<<(std::ostream& out, const Value& value) { return out << value.n; }

  static inline int alive = 0;
  int n;
};

/// The ways in which an operator is meant to differ from the rest. Combine them with `|`.
enum Exemption : unsigned {
  /// An error from a source or callback may be replaced, retried or outrun.
  recovers = 1,
  /// Demand changes the order of its elements.
  unordered = 2,
  /// Demand changes which elements come, or how it ends.
  demand_sensitive = 4,
  /// It need not end.
  endless = 8,
  /// Subscriptions share state: a second may see other elements, and sources may outlive a subscriber.
  shared = 16,
};

struct World;

/// What a pipeline is built from. Capture it by value. Sources run once with no delay, and once with 10 ms before
/// each element, so give time-outs that must not fire a minute or more.
class Given {
 public:
  explicit Given(std::shared_ptr<World> world) : world_(std::move(world)) {}

  /// `count` values from `first` up. Each of these sources is in turn made to fail at each position.
  sluice::Flux<Value> flux(int first = 1, int count = 5) const;
  sluice::Mono<Value> mono(int value = 1) const;
  sluice::Flux<Value> empty() const { return flux(0, 0); }
  sluice::Mono<Value> empty_mono() const { return sluice::Mono<Value>(empty().source()); }
  /// `count` values, then an error.
  sluice::Flux<Value> failing(int count = 2) const;
  sluice::Mono<Value> failing_mono() const { return sluice::Mono<Value>(failing(0).source()); }

  /// Put one in each callback. Each call is in turn made to throw, and the subscriber must get that error.
  void call() const;
  template <class T>
  T call(T result) const {
    call();
    return result;
  }
  /// For a callback whose exception may have nowhere to go but the log.
  void late_call() const;

 private:
  std::shared_ptr<World> world_;
};

/// Any Mono or Flux.
struct Pipeline {
  template <sluice::detail::Reactive P>
  Pipeline(const P& pipeline)
      : source(pipeline.source()), is_mono(sluice::detail::IsMono<P>), print([](sluice::detail::Item item) {
          return sluice::detail::print(item.as<sluice::detail::Element<typename P::value_type>>());
        }) {}

  sluice::detail::Source source;
  bool is_mono;
  std::string (*print)(sluice::detail::Item);
};

using Build = Pipeline (*)(const Given&);

/// Describes the first rule that the pipeline breaks, or returns nothing.
std::string first_violation(unsigned exemptions, Build build);

}  // namespace contract

template <>
struct std::hash<contract::Value> {
  std::size_t operator()(const contract::Value& value) const noexcept { return static_cast<std::size_t>(value.n); }
};

#define CONTRACT_EXCEPT(name, exemptions, ...)                                                    \
  TEST_CASE(name " keeps the operator contract") {                                                \
    using namespace contract;                                                                     \
    using namespace sluice;                                                                       \
    using namespace std::chrono_literals;                                                         \
    const Build build = []([[maybe_unused]] const Given& in) -> Pipeline { return __VA_ARGS__; }; \
    CHECK(first_violation(exemptions, build) == "");                                              \
  }

#define CONTRACT(name, ...) CONTRACT_EXCEPT(name, 0, __VA_ARGS__)
