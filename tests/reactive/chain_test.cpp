#include <doctest/doctest.h>

#include <sluice/reactive.hpp>

using namespace sluice;

TEST_CASE("a long chain of concat_with or merge_with keeps the stack flat") {
  constexpr int links = 50'000;
  Flux<int> in_order = flux::empty();
  Flux<int> merged = flux::empty();
  for (int i = 0; i < links; ++i) {
    in_order = in_order.concat_with(mono::just(i));
    merged = merged.merge_with(mono::just(i));
  }
  CHECK(in_order.collect_list().block() == flux::range(0, links).collect_list().block());
  CHECK(merged.count().block() == links);
}

TEST_CASE("chains that share their first links stay apart") {
  const Flux<int> start = flux::just(1).concat_with(mono::just(2));
  CHECK(start.concat_with(mono::just(3)).collect_list().block() == std::vector{1, 2, 3});
  CHECK(start.merge_with(mono::just(4)).concat_with(mono::just(5)).collect_list().block() == std::vector{1, 2, 4, 5});
  CHECK(start.collect_list().block() == std::vector{1, 2});
}
