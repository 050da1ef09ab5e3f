// Prints, for each operator that keeps state, its nanoseconds per element at one size and at ten times that.
#include "cpu_time.hpp"

#include <sluice/reactive.hpp>

#include <algorithm>
#include <cstdio>

using namespace sluice;
using namespace std::chrono_literals;

namespace {

using Numbers = Flux<int>;

struct Case {
  const char* name;
  /// A pipeline over `numbers`, which has `size` elements.
  Mono<void> (*build)(const Numbers& numbers, int size);
};

Numbers one(int number) { return flux::range(number, 1); }
Numbers soon(int number) { return one(number).delay_subscription(1ns); }
Numbers same(Numbers numbers) { return numbers; }
int itself(int number) { return number; }

Numbers chained(int links) {
  Numbers chain = flux::empty();
  for (int i = 0; i < links; ++i) chain = chain.concat_with(one(i));
  return chain;
}

/// Ten elements to each of `size` subscribers, which then leave.
Mono<void> with_subscribers(const Numbers& numbers, Numbers shared) {
  return numbers.flat_map([shared = std::move(shared)](int) { return shared.take(10); }, unbounded).then();
}

#define CASE(name, ...)                                                                                           \
  Case {                                                                                                          \
    name, []([[maybe_unused]] const Numbers& numbers, [[maybe_unused]] int size) { return (__VA_ARGS__).then(); } \
  }

const Case cases[] = {
    CASE("map and filter", numbers.map(itself).filter([](int i) { return i % 2 == 0; })),
    CASE("flat_map, all at once", numbers.flat_map(soon, unbounded)),
    CASE("flat_map, queued", numbers.flat_map(one, unbounded).limit_rate(1)),
    CASE("flat_map_sequential, all at once", numbers.flat_map_sequential(soon, unbounded)),
    CASE("concat_map", numbers.concat_map(one)),
    CASE("switch_map", numbers.switch_map(soon)),
    CASE("flat_map_iterable", numbers.flat_map_iterable([](int i) { return std::vector{i, i}; })),
    CASE("expand", one(0).expand([size](int i) { return i < size ? one(i + 1) : flux::empty<int>(); })),
    CASE("expand_deep", one(0).expand_deep([size](int i) { return i < size ? one(i + 1) : flux::empty<int>(); })),
    CASE("concat of many", flux::concat(numbers.map(one))),
    CASE("concat_with, chained", chained(size)),
    CASE("merge of many", flux::merge(numbers.map(soon))),
    CASE("zip", numbers.zip_with(numbers)),
    CASE("zip of many", flux::zip(std::vector<Numbers>(static_cast<std::size_t>(size), soon(1)))),
    CASE("combine_latest", flux::combine_latest(numbers, numbers)),
    CASE("with_latest_from", numbers.with_latest_from(one(1), [](int a, int b) { return a + b; })),
    CASE("repeat", one(1).repeat(size)),
    CASE("retry", flux::error<int>(Error("again")).retry(size).on_error_complete()),
    CASE("scan and reduce",
         numbers.scan([](int a, int b) { return a ^ b; }).reduce([](int a, int b) { return a ^ b; })),
    CASE("distinct", numbers.distinct()),
    CASE("take_last", numbers.take_last(size / 2)),
    CASE("skip_last", numbers.skip_last(size / 2)),
    CASE("collect_list", numbers.collect_list()),
    CASE("collect_map", numbers.collect_map(itself)),
    CASE("sort", numbers.sort()),
    CASE("buffer", numbers.buffer(size / 2)),
    CASE("buffer_timeout", numbers.buffer_timeout(size / 2, 1h)),
    CASE("window", numbers.window(2).concat_map(same)),
    CASE("group_by, a group each", numbers.group_by(itself).flat_map([](Numbers group) { return group; }, unbounded)),
    CASE("sample", numbers.sample(1h)),
    CASE("timeout", numbers.timeout(1h)),
    CASE("delay_elements", numbers.delay_elements(0s)),
    CASE("delay_sequence", numbers.delay_sequence(0s)),
    CASE("on_backpressure_buffer", numbers.on_backpressure_buffer(unbounded).delay_elements(0s)),
    CASE("publish_on", numbers.publish_on(single())),
    CASE("subscribe_on", numbers.subscribe_on(single())),
    CASE("share", numbers.share()),
    CASE("cache", numbers.cache(unbounded)),
    CASE("publish, by subscribers", with_subscribers(numbers, flux::range(0, 20).publish().auto_connect(size))),
    CASE("cache, by subscribers", with_subscribers(numbers, flux::range(0, 20).cache())),
};

#undef CASE

/// The least of several runs, which is the one that the rest of the machine disturbed least.
double nanoseconds_per_element(const Case& tried, int size) {
  double least = 1e9;
  for (int run = 0; run < 5; ++run) {
    const double start = cpu_seconds();
    tried.build(flux::range(0, size), size).block(1min);
    least = std::min(least, cpu_seconds() - start);
  }
  return least * 1e9 / size;
}

}  // namespace

int main() {
  for (const Case& tried : cases) {
    const double small = nanoseconds_per_element(tried, 10'000);
    std::printf("%s\t%.1f\t%.1f\n", tried.name, small, nanoseconds_per_element(tried, 100'000));
    std::fflush(stdout);
  }
}
