#pragma once

#include <sluice/reactive/detail/call.hpp>
#include <sluice/reactive/detail/stage.hpp>

namespace sluice::detail {

/// Demand passes through.
template <class In, class Out, class F>
class MapStage final : public Operator {
 public:
  MapStage(Receiver& down, const F& transform) noexcept : Operator(down), transform_(transform) {}

  void on_next(Item item) noexcept override {
    if constexpr (keeps_result) {
      if (attempt([&] { kept_ = Out(call_with(transform_, item.as<In>())); })) emit(Item::of(kept_));
    } else {
      attempt([&] {
        Out result(call_with(transform_, item.as<In>()));
        emit(Item::of(result));
      });
    }
  }

 private:
  /// A result that is kept here, and not on the stack, is passed on by a jump, so a run of steps returns only once.
  static constexpr bool keeps_result = std::is_scalar_v<Out>;

  const F& transform_;
  [[no_unique_address]] std::conditional_t<keeps_result, Out, std::false_type> kept_{};
};

}  // namespace sluice::detail
