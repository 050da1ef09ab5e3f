#include <sluice/reactive/operators/combine_latest.hpp>

#include <sluice/reactive/detail/accompanied.hpp>
#include <sluice/reactive/detail/joining.hpp>

namespace sluice::detail {
namespace {

class CombineLatestStage final : public Joining {
 public:
  CombineLatestStage(Receiver& down, const Sources& sources, const Combine& combine)
      : Joining(down, sources), combine_(combine), silent_(sources.size()), running_(sources.size()) {}

  void begin() noexcept {
    open_now();
    subscribe_all(prefetch);
  }

 private:
  static constexpr Demand prefetch = 32;

  void on_input_next(Input& from, Item item) noexcept override {
    HeldItem& latest = parts_[side(from).index];
    if (!latest) --silent_;
    latest.hold(item);
    if (silent_ > 0) return from.refill(prefetch);
    Input* sender = &from;
    senders_.push(Item::of(sender));
    deliver_combined(combine_);
  }

  void on_delivered() noexcept override { senders_.pop().item().as<Input*>()->refill(prefetch); }

  void on_input_complete(Input& from) noexcept override {
    if (--running_ == 0 || !parts_[side(from).index]) finish();
  }

  const Combine& combine_;
  /// The Input* behind each element that is not yet delivered.
  ItemQueue senders_;
  std::size_t silent_;
  std::size_t running_;
};

class WithLatestFromStage final : public Accompanied {
 public:
  WithLatestFromStage(Receiver& down, const Source& other, const Combine& combine) noexcept
      : Accompanied(down, other), combine_(combine) {}

 private:
  void on_input_next(Input& from, Item item) noexcept override {
    if (&from == &other_) return parts_[1].hold(item);
    if (!parts_[1]) return skip(item);
    parts_[0].hold(item);
    attempt([this] { deliver(combine_(parts_).item()); });
  }

  void on_input_complete(Input& from) noexcept override {
    if (&from == &main_ || !parts_[1]) finish();
  }

  const Combine& combine_;
  HeldItem parts_[2];
};

}  // namespace

Source combine_latest(Site site, Sources sources, Combine combine) {
  return make_joining<CombineLatestStage>(site, std::move(sources), std::move(combine));
}

Source with_latest_from(Site site, Source source, Source other, Combine combine) {
  return make_queueing<WithLatestFromStage>(site, std::move(source), std::move(other), std::move(combine));
}

}  // namespace sluice::detail
