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
    attempt([&] {
      Out result(call_with(transform_, item.as<In>()));
      emit(Item::of(result));
    });
  }

 private:
  const F& transform_;
};

}  // namespace sluice::detail
