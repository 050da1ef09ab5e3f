#include <sluice/reactive/operators/delay_elements.hpp>

#include <sluice/reactive/detail/draining.hpp>
#include <sluice/reactive/detail/item_queue.hpp>

namespace sluice::detail {
namespace {

class DelayElementsStage final : public Draining<Operator> {
 public:
  DelayElementsStage(Receiver& down, Duration delay) noexcept : Draining(down), delay_(delay) {}

  void on_next(Item item) noexcept override {
    held_.hold(item);
    timer_.start(delay_);
  }

  void on_error(Error error) noexcept override {
    error_ = std::move(error);
    drop_held();
    drain();
  }

  void on_complete() noexcept override {
    completed_ = true;
    drain();
  }

 private:
  void pump() noexcept override {
    if (held_ && !timer_.running() && claim()) {
      emit(held_.take().item());
      requested_ = false;
    }
    if (error_) return fail(*error_);
    if (completed_ && !held_) return complete();
    if (!std::exchange(requested_, true)) upstream_.request(1);
  }

  void on_cancel() noexcept override {
    upstream_.cancel();
    drop_held();
  }

  void drop_held() noexcept {
    timer_.stop();
    held_.discard();
  }

  const Duration delay_;
  HeldItem held_;
  std::optional<Error> error_;
  Timer timer_{callback<&DelayElementsStage::drain>(this)};
  bool requested_ = false;
  bool completed_ = false;
};

}  // namespace

Source delay_elements(Site site, Source source, Duration delay) {
  return make_operator<DelayElementsStage>(site, std::move(source), delay);
}

}  // namespace sluice::detail
