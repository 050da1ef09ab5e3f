#pragma once

#include <sluice/reactive/detail/draining.hpp>
#include <sluice/reactive/detail/one_shot.hpp>
#include <sluice/reactive/detail/traits.hpp>

#include <iterator>

namespace sluice::detail {

template <class Iterable>
using IterableElement = Stored<std::iter_value_t<decltype(std::begin(std::declval<Iterable&>()))>>;

/// Emits copies of the elements, or the elements themselves if they cannot be copied.
/// It looks one step ahead, so that it completes without further demand.
template <class T, class Iterator, class Sentinel>
class IteratorStage final : public Draining<Stage> {
 public:
  IteratorStage(Receiver& down, Iterator next, Sentinel end)
      : Draining(down), next_(std::move(next)), end_(std::move(end)) {}

  static void subscribe(Receiver& down, Iterator next, Sentinel end) {
    if (next == end) return subscribe_empty(down);
    (new IteratorStage(down, std::move(next), std::move(end)))->open();
  }

 private:
  void pump() noexcept override {
    try {
      while (may_produce()) {
        T value = element();
        emit(Item::of(value));
        if (!done() && ++next_ == end_) complete();
      }
    } catch (...) {
      fail(Error::current());
    }
  }

  T element() {
    if constexpr (is_copyable<T>) {
      return T(*next_);
    } else {
      return T(std::move(*next_));
    }
  }

  Iterator next_;
  Sentinel end_;
};

template <class Iterable>
class IterableRecipe final : public Recipe {
 public:
  IterableRecipe(Site site, Iterable&& elements) : Recipe(site), elements_(std::move(elements)) {}

  void subscribe(Receiver& down) const noexcept override {
    try {
      if constexpr (is_copyable<T> && requires { std::begin(std::as_const(elements_)); }) {
        iterate(std::as_const(elements_), down);
      } else {
        one_shot_.use(site());
        iterate(elements_, down);
      }
    } catch (...) {
      subscribe_failed(down, Error::current());
    }
  }

 private:
  using T = IterableElement<Iterable>;

  static void iterate(auto& elements, Receiver& down) {
    using Iterating = IteratorStage<T, decltype(std::begin(elements)), decltype(std::end(elements))>;
    Iterating::subscribe(down, std::begin(elements), std::end(elements));
  }

  OneShot one_shot_;
  mutable Iterable elements_;
};

template <class Iterable>
Source from_iterable(Site site, Iterable elements) {
  return make_ref<IterableRecipe<Iterable>>(site, std::move(elements));
}

}  // namespace sluice::detail
