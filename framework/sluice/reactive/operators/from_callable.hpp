#pragma once

#include <sluice/reactive/detail/stage.hpp>
#include <sluice/reactive/detail/traits.hpp>

#include <optional>

namespace sluice::detail {

/// Calls `produce` at the first request, emits its result unless that is void, and completes.
/// With `Unwrap`, the result is an optional and an empty one emits nothing.
template <class Produce, bool Unwrap = false>
class CallStage final : public Stage {
 public:
  CallStage(Receiver& down, const Produce& produce) noexcept : Stage(down), produce_(produce) {}

  void request(Demand /*count*/) noexcept override {
    if (std::exchange(called_, true)) return;
    using Result = std::invoke_result_t<const Produce&>;
    try {
      if constexpr (std::is_void_v<Result>) {
        produce_();
      } else if constexpr (Unwrap) {
        if (auto result = produce_()) emit(Item::of(*result));
      } else {
        Stored<Result> result(produce_());
        emit(Item::of(result));
      }
    } catch (...) {
      return fail(Error::current());
    }
    complete();
  }

 private:
  const Produce& produce_;
  bool called_ = false;
};

template <class F>
using CallResult = Stored<std::invoke_result_t<const F&>>;

template <class Result>
struct Unwrapped {
  using type = Result;
};
template <class T>
struct Unwrapped<std::optional<T>> {
  using type = T;
};

template <class F>
Source from_callable(Site site, F produce) {
  using Call = CallStage<F, is_instance_of<CallResult<F>, std::optional>>;
  return make_source(site, [produce = std::move(produce)](Receiver& down) { (new Call(down, produce))->open(); });
}

}  // namespace sluice::detail
