#include <sluice/reactive/operators/interval.hpp>

#include <sluice/reactive/detail/arguments.hpp>
#include <sluice/reactive/detail/draining.hpp>

namespace sluice::detail {
namespace {

class TickStage final : public Draining<Stage> {
 public:
  /// With no period it completes after one tick.
  TickStage(Receiver& down, Duration period) noexcept : Draining(down), period_(period) {}

  void begin(Duration first) noexcept {
    due_ = after(now(), first);
    open();
    if (!done()) timer_.start_at(due_);
  }

 private:
  enum class State : char { counting_down, due, awaiting_demand };

  void on_time() noexcept {
    state_ = demand_ > 0 ? State::due : State::awaiting_demand;
    drain();
  }

  void pump() noexcept override {
    if (state_ == State::counting_down || !claim()) return;
    due_ = after(state_ == State::due ? due_ : now(), period_);
    state_ = State::counting_down;
    std::int64_t tick = ticks_++;
    emit(Item::of(tick));
    if (period_ == Duration::zero()) complete();
    if (!done()) timer_.start_at(due_);
  }

  void on_cancel() noexcept override { timer_.stop(); }

  State state_ = State::counting_down;
  const Duration period_;
  Instant due_;
  std::int64_t ticks_ = 0;
  Timer timer_{callback<&TickStage::on_time>(this)};
};

}  // namespace

Source interval_source(Site site, Duration first, Duration period) {
  require_positive(site, "the period", period);
  return make_source(site, [first, period](Receiver& down) { (new TickStage(down, period))->begin(first); });
}

Source delay_source(Site site, Duration delay) {
  return make_source(site, [delay](Receiver& down) { (new TickStage(down, Duration::zero()))->begin(delay); });
}

}  // namespace sluice::detail
