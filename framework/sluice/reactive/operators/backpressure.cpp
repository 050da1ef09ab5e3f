#include <sluice/reactive/operators/backpressure.hpp>

#include <sluice/reactive/detail/arguments.hpp>
#include <sluice/reactive/detail/queueing.hpp>

namespace sluice::detail {
namespace {

class BackpressureStage final : public Queueing {
 public:
  BackpressureStage(Receiver& down, const Site& site, const Backpressure& policy) noexcept
      : Queueing(down), site_(site), policy_(policy) {}

  void begin(const Source& source) noexcept { follow(main_, source, unbounded); }

 private:
  void on_input_next(Input& /*from*/, Item item) noexcept override {
    if (unmet() > 0 || surplus() < policy_.capacity) return deliver(item);
    if (policy_.strategy == BufferOverflowStrategy::drop_oldest && surplus() > 0) {
      const HeldItem oldest = queue_.pop();
      queue_.push(item);
      return overflow(oldest.item());
    }
    overflow(item);
    if (policy_.strategy != BufferOverflowStrategy::error || stopped()) return;
    finish(OverflowError(describe(site_) + ": the subscriber is not keeping up, and there is room for " +
                         std::to_string(policy_.capacity) + " waiting elements"));
  }

  void overflow(Item item) noexcept {
    if (policy_.on_overflow) attempt([&] { policy_.on_overflow(item); });
    discard(item);
  }

  void on_input_error(Input& /*from*/, Error error) noexcept override {
    if (policy_.errors_overtake) return abort(std::move(error));
    finish(std::move(error));
  }

  const Site& site_;
  const Backpressure& policy_;
  Input main_{*this};
};

class LimitRateStage final : public Queueing {
 public:
  LimitRateStage(Receiver& down, Demand high_tide, Demand low_tide) noexcept
      : Queueing(down), high_tide_(high_tide), low_tide_(low_tide) {}

  void begin(const Source& source) noexcept { follow(main_, source, high_tide_); }

 private:
  void on_input_next(Input& /*from*/, Item item) noexcept override { deliver(item); }
  void on_input_error(Input& /*from*/, Error error) noexcept override { finish(std::move(error)); }

  void on_delivered() noexcept override {
    if (++emitted_ == low_tide_) main_.request(std::exchange(emitted_, 0));
  }

  const Demand high_tide_;
  const Demand low_tide_;
  Demand emitted_ = 0;
  Input main_{*this};
};

}  // namespace

Source on_backpressure(Site site, Source source, Backpressure policy) {
  require_not_negative(site, "the size", policy.capacity);
  return make_queueing<BackpressureStage>(site, std::move(source), site, std::move(policy));
}

Source run_eagerly(Site site, Source source) { return on_backpressure(site, std::move(source), {}); }

Source limit_rate(Site site, Source source, Demand high_tide, Demand low_tide) {
  require_positive(site, "the rate", high_tide);
  if (low_tide >= high_tide) low_tide = refill_point(high_tide);
  if (low_tide <= 0) low_tide = high_tide;
  return make_queueing<LimitRateStage>(site, std::move(source), high_tide, low_tide);
}

}  // namespace sluice::detail
