#pragma once

#include <sluice/reactive/detail/one_shot.hpp>
#include <sluice/reactive/operators/from_callable.hpp>

namespace sluice::detail {

/// Gives each subscription a copy of one value, or the only one the value itself if it cannot be copied.
template <class T>
class JustRecipe final : public Recipe {
 public:
  JustRecipe(Site site, T&& value) : Recipe(site), value_(std::move(value)) {}

  void subscribe(Receiver& down) const noexcept override { (new CallStage<JustRecipe>(down, *this))->open(); }

  std::optional<Item> sole_value() const noexcept override {
    if (!has_one_owner() || one_shot_.is_used()) return std::nullopt;
    return Item::of(value_);
  }

  T operator()() const {
    if constexpr (is_copyable<T>) {
      return value_;
    } else {
      one_shot_.use(site());
      return std::move(value_);
    }
  }

 private:
  OneShot one_shot_;
  mutable T value_;
};

template <class T>
Source just_source(Site site, T value) {
  return make_ref<JustRecipe<T>>(site, std::move(value));
}

}  // namespace sluice::detail
