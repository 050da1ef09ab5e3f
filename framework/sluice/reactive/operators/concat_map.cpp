#include <sluice/reactive/operators/concat_map.hpp>

#include <sluice/reactive/detail/arguments.hpp>
#include <sluice/reactive/detail/queueing.hpp>

namespace sluice::detail {
namespace {

class ConcatMapStage final : public Queueing {
 public:
  ConcatMapStage(Receiver& down, const SourceFor& inner_for, Demand prefetch) noexcept
      : Queueing(down), inner_for_(inner_for), prefetch_(prefetch) {}

  void begin(const Source& source) noexcept { follow(outer_, source, prefetch_); }

 private:
  void on_demand(Demand count) noexcept override {
    started_ = true;
    if (busy_) inner_.request(count);
  }

  void on_input_next(Input& from, Item item) noexcept override {
    if (&from == &inner_) return deliver(item);
    if (busy_ || !waiting_.empty()) return waiting_.push(item);
    start_inner(item);
  }

  void on_input_complete(Input& from) noexcept override {
    if (&from == &inner_) busy_ = false;
    drain();
  }

  void advance() noexcept override {
    while (!busy_ && !waiting_.empty() && spend()) start_inner(waiting_.pop().item());
    if (busy_ || !waiting_.empty() || stopped()) return;
    if (outer_.completed()) return finish();
    if (prefetch_ == 0 && started_ && !std::exchange(asked_, true)) outer_.request(1);
  }

  void start_inner(Item item) noexcept {
    busy_ = true;
    asked_ = false;
    current_.hold(item);
    if (prefetch_ > 0) outer_.refill(prefetch_);
    Source inner;
    if (stopped() || !attempt([&] { inner = inner_for_(current_.item()); })) return;
    const auto ready = unmet() > 0 ? inner->sole_value() : std::nullopt;
    if (!ready) return inner_.subscribe(std::move(inner), unmet());
    deliver(*ready);
    on_input_complete(inner_);
  }

  void on_stop() noexcept override { waiting_.discard(); }

  const SourceFor& inner_for_;
  const Demand prefetch_;
  /// The element that the inner source was made from, which a view may refer to.
  HeldItem current_;
  ItemQueue waiting_;
  Input inner_{*this};
  Input outer_{*this};
  bool started_ = false;
  bool asked_ = false;
  bool busy_ = false;
};

}  // namespace

Source concat_map(Site site, Source source, SourceFor inner_for, Demand prefetch) {
  require_not_negative(site, "prefetch", prefetch);
  return make_queueing<ConcatMapStage>(site, std::move(source), std::move(inner_for), prefetch);
}

}  // namespace sluice::detail
