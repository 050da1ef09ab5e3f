#include <sluice/reactive/operators/stamp.hpp>

#include <sluice/reactive/detail/stage.hpp>
#include <sluice/reactive/detail/worker.hpp>

namespace sluice::detail {
namespace {

class ElapsedStage final : public Operator {
 public:
  ElapsedStage(Receiver& down, HeldItem (*stamp)(Duration, Item)) noexcept : Operator(down), stamp_(stamp) {}

  void on_next(Item item) noexcept override {
    const Instant earlier = std::exchange(last_, now());
    emit(stamp_(last_ - earlier, item).item());
  }

 private:
  HeldItem (*stamp_)(Duration, Item);
  Instant last_ = now();
};

}  // namespace

std::chrono::system_clock::time_point wall_time() noexcept {
  using Clock = std::chrono::system_clock;
  // Steps after a ready value may run with no worker, under `block`.
  if (this_thread.worker == nullptr || !Worker::current().replaces_all_schedulers()) return Clock::now();
  return Clock::time_point(std::chrono::duration_cast<Clock::duration>(now().time_since_epoch()));
}

Source elapsed(Site site, Source source, HeldItem (*stamp)(Duration, Item)) {
  return make_operator<ElapsedStage>(site, std::move(source), stamp);
}

}  // namespace sluice::detail
