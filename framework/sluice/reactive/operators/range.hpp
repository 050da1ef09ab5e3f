#pragma once

#include <sluice/reactive/detail/arguments.hpp>
#include <sluice/reactive/detail/draining.hpp>
#include <sluice/reactive/operators/constant.hpp>

#include <limits>
#include <utility>

namespace sluice::detail {

template <class T>
class RangeStage final : public Draining<Stage> {
 public:
  RangeStage(Receiver& down, T first, T last) noexcept : Draining(down), next_(first), last_(last) {}

 private:
  void pump() noexcept override {
    T next = next_;
    for (; may_produce(); ++next) {
      T value = next;
      emit(Item::of(value));
      if (next == last_) return complete();
    }
    next_ = next;
  }

  T next_;
  const T last_;
};

template <class T>
class RangeRecipe final : public Recipe {
 public:
  RangeRecipe(Site site, T first, T last) noexcept : Recipe(site), first_(first), last_(last) {}

  void subscribe(Receiver& down) const noexcept override { (new RangeStage<T>(down, first_, last_))->open(); }

  bool give_all(Demand at_most, ItemTaker& taker) const noexcept override {
    Demand steps = 0;
    if (__builtin_sub_overflow(last_, first_, &steps) || steps >= at_most) return false;
    for (T next = first_;; ++next) {
      T value = next;
      taker.take(Item::of(value));
      if (next == last_) return true;
    }
  }

 private:
  const T first_;
  const T last_;
};

/// The wider of two integer types of one signedness; otherwise that of the first element.
template <class Start, class Count>
using RangeElement =
    std::conditional_t<std::is_signed_v<Start> == std::is_signed_v<Count>, std::common_type_t<Start, Count>, Start>;

template <class T, class Count>
Source range_source(Site site, T first, Count count) {
  if (std::cmp_less(count, 0)) reject_argument(site, "the count is negative");
  if (count == 0) return empty_source(site);
  T last{};
  if (__builtin_add_overflow(first, count - 1, &last)) reject_argument(site, "the last element overflows its type");
  return make_ref<RangeRecipe<T>>(site, first, last);
}

}  // namespace sluice::detail
