#pragma once

#include <sluice/reactive/detail/draining.hpp>
#include <sluice/reactive/detail/one_shot.hpp>
#include <sluice/reactive/detail/traits.hpp>
#include <sluice/reactive/operators/defer.hpp>

#include <iterator>

namespace sluice::detail {

template <class Iterable>
using IterableElement = Stored<std::iter_value_t<decltype(std::begin(std::declval<Iterable&>()))>>;

/// Whether the discard hook sees the elements that a cancellation leaves in a container.
enum class Leftovers : bool { ignored, discarded };

/// A container, unlike a view, is finite and owns its elements.
template <class Iterable>
concept Container = requires { typename Iterable::allocator_type; } || requires { std::tuple_size<Iterable>::value; };

/// A view, such as `filter`, that changes as it is walked, and of which each subscription can walk a copy.
template <class Iterable>
concept IsRestartableView =
    !requires(const Iterable& view) { std::begin(view); } && is_copyable<Iterable> &&
    is_copyable<IterableElement<Iterable>> && std::forward_iterator<decltype(std::begin(std::declval<Iterable&>()))>;

/// Emits copies of the elements, or with `Moves` the elements themselves.
/// It looks one step ahead, so that it completes without further demand.
template <class T, bool Moves, class Iterator, class Sentinel>
class IteratorStage final : public Draining<Stage> {
 public:
  IteratorStage(Receiver& down, Iterator next, Sentinel end, Leftovers leftovers)
      : Draining(down), next_(std::move(next)), end_(std::move(end)), leftovers_(leftovers) {}

  static void subscribe(Receiver& down, Iterator next, Sentinel end, Leftovers leftovers) {
    if (next == end) return subscribe_empty(down);
    (new IteratorStage(down, std::move(next), std::move(end), leftovers))->open();
  }

 private:
  void pump() noexcept override {
    try {
      while (may_produce()) {
        T value = element();
        emitting_ = true;
        emit(Item::of(value));
        emitting_ = false;
        if (!done() && ++next_ == end_) complete();
      }
    } catch (...) {
      fail(Error::current());
    }
  }

  void on_cancel() noexcept override {
    if (leftovers_ == Leftovers::ignored || !has_discard_hook()) return;
    call_or_drop_error([this] {
      if (emitting_) ++next_;
      for (; next_ != end_; ++next_) {
        T value = element();
        discard(Item::of(value));
      }
    });
  }

  T element() {
    if constexpr (!Moves) {
      return T(*next_);
    } else {
      return T(std::move(*next_));
    }
  }

  Iterator next_;
  Sentinel end_;
  const Leftovers leftovers_;
  bool emitting_ = false;
};

/// With `Once` it serves one subscription, and so gives a container's elements away.
template <class Iterable, bool Once>
class IterableRecipe final : public Recipe {
 public:
  IterableRecipe(Site site, Iterable&& elements, Leftovers leftovers)
      : Recipe(site),
        elements_(std::move(elements)),
        leftovers_(Container<Iterable> ? leftovers : Leftovers::ignored) {}

  void subscribe(Receiver& subscriber) const noexcept override {
    Receiver& down = with_trail(site(), subscriber);
    try {
      if constexpr (!moves && requires { std::begin(std::as_const(elements_)); }) {
        iterate(std::as_const(elements_), down);
      } else {
        one_shot_.use(site());
        iterate(elements_, down);
      }
    } catch (...) {
      subscribe_failed(down, Error::current());
    }
  }

  bool give_all(Demand at_most, ItemTaker& taker) const noexcept override {
    if constexpr (Container<Iterable> && requires {
                    { *elements_.data() } -> std::same_as<T&>;
                  }) {
      if (!has_one_owner() || one_shot_.is_used() || std::cmp_greater(elements_.size(), at_most)) return false;
      for (T& element : elements_) taker.take(Item::of(element));
      return true;
    }
    return false;
  }

 private:
  using T = IterableElement<Iterable>;
  static constexpr bool moves = !is_copyable<T> || (Once && Container<Iterable>);

  void iterate(auto& elements, Receiver& down) const {
    using Iterating = IteratorStage<T, moves, decltype(std::begin(elements)), decltype(std::end(elements))>;
    Iterating::subscribe(down, std::begin(elements), std::end(elements), leftovers_);
  }

  OneShot one_shot_;
  mutable Iterable elements_;
  const Leftovers leftovers_;
};

template <bool Once = false, class Iterable>
Source from_iterable(Site site, Iterable elements, Leftovers leftovers = Leftovers::discarded) {
  if constexpr (!Once && IsRestartableView<Iterable>) {
    return defer_source(site, [site, elements = std::move(elements)] { return from_iterable<true>(site, elements); });
  } else {
    return make_ref<IterableRecipe<Iterable, Once>>(site, std::move(elements), leftovers);
  }
}

}  // namespace sluice::detail
