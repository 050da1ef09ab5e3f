#pragma once

#include <sluice/reactive/detail/call.hpp>
#include <sluice/reactive/detail/stage.hpp>

namespace sluice::detail {

/// Asks for one more element for each that it discards.
template <class T, class F>
class FilterStage final : public Operator {
 public:
  FilterStage(Receiver& down, const F& accepts) noexcept : Operator(down), accepts_(accepts) {}

  void request(Demand count) noexcept override {
    unbounded_ = unbounded_ || count == unbounded;
    upstream_.request(count);
  }

  void on_next(Item item) noexcept override {
    bool accepted = false;
    attempt([&] { accepted = static_cast<bool>(call(accepts_, std::as_const(item.as<T>()))); });
    if (accepted) return emit(item);
    if (!unbounded_ || has_discard_hook()) replace(item);
  }

 private:
  [[gnu::noinline]] void replace(Item item) noexcept {
    discard(item);
    if (!unbounded_) upstream_.request(1);
  }

  const F& accepts_;
  bool unbounded_ = false;
};

}  // namespace sluice::detail
