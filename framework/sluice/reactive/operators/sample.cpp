#include <sluice/reactive/operators/sample.hpp>

#include <sluice/reactive/detail/queueing.hpp>

namespace sluice::detail {
namespace {

class Sampling : public Queueing {
 protected:
  using Queueing::Queueing;

  void keep(Item item) noexcept {
    latest_.discard();
    latest_.hold(item);
  }

  void choose_latest() noexcept {
    if (!latest_) return;
    const HeldItem chosen = latest_.take();
    if (surplus() > 0) discard(queue_.pop().item());
    deliver(chosen.item());
  }

  void on_stop() noexcept override { latest_.discard(); }

  HeldItem latest_;
  Input main_{*this};
  Input clock_{*this};
};

class SampleStage final : public Sampling {
 public:
  SampleStage(Receiver& down, const Source& ticks) noexcept : Sampling(down), ticks_(ticks) {}

  void begin(const Source& source) noexcept {
    open_now();
    if (!stopped()) clock_.subscribe(ticks_, unbounded);
    if (!stopped()) main_.subscribe(source, unbounded);
  }

 private:
  void on_input_next(Input& from, Item item) noexcept override {
    if (&from == &main_) return keep(item);
    choose_latest();
  }

  void on_input_complete(Input& from) noexcept override {
    if (&from == &main_) choose_latest();
    finish();
  }

  const Source& ticks_;
};

/// Starts a clock of each element's own.
class SampleByElementStage final : public Sampling {
 public:
  SampleByElementStage(Receiver& down, const SourceFor& clock_for, bool leading) noexcept
      : Sampling(down), clock_for_(clock_for), leading_(leading) {}

  void begin(const Source& source) noexcept { follow(main_, source, unbounded); }

 private:
  void on_input_next(Input& from, Item item) noexcept override {
    if (&from == &clock_) return on_input_complete(from);
    if (leading_ && std::exchange(paused_, true)) return discard(item);
    clock_.cancel();
    Source clock;
    if (!attempt([&] { clock = clock_for_(item); })) return discard(item);
    keep(item);
    if (leading_) choose_latest();
    if (!stopped()) clock_.subscribe(std::move(clock), unbounded);
  }

  void on_input_complete(Input& from) noexcept override {
    clock_.cancel();
    paused_ = false;
    choose_latest();
    if (&from == &main_) finish();
  }

  const SourceFor& clock_for_;
  const bool leading_;
  bool paused_ = false;
};

}  // namespace

Source sample(Site site, Source source, Source ticks) {
  return make_queueing<SampleStage>(site, std::move(source), std::move(ticks));
}

Source sample_first(Site site, Source source, SourceFor pause_for) {
  return make_queueing<SampleByElementStage>(site, std::move(source), std::move(pause_for), true);
}

Source sample_timeout(Site site, Source source, SourceFor quiet_for) {
  return make_queueing<SampleByElementStage>(site, std::move(source), std::move(quiet_for), false);
}

}  // namespace sluice::detail
