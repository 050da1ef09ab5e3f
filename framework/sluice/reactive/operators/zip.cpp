#include <sluice/reactive/operators/zip.hpp>

#include <sluice/reactive/detail/joining.hpp>
#include <sluice/reactive/operators/constant.hpp>

namespace sluice::detail {
namespace {

class ZipStage final : public Joining {
 public:
  ZipStage(Receiver& down, const Sources& sources, const Combine& combine)
      : Joining(down, sources), combine_(combine), starved_(sources.size()) {}

  void begin() noexcept {
    open_now();
    subscribe_all(prefetch);
  }

 private:
  static constexpr Demand prefetch = 32;

  void on_input_next(Input& from, Item item) noexcept override {
    if (side(from).waiting.empty()) --starved_;
    side(from).waiting.push(item);
    drain();
  }

  void on_input_complete(Input& from) noexcept override {
    exhausted_ = exhausted_ || side(from).waiting.empty();
    drain();
  }

  void advance() noexcept override {
    while (!exhausted_ && starved_ == 0 && !sides_.empty() && unmet() > 0 && !stopped()) {
      for (const auto& each : sides_) take_next(*each);
      deliver_combined(combine_);
      for (const auto& each : sides_) {
        if (!exhausted_) each->refill(prefetch);
      }
    }
    if (exhausted_) finish();
  }

  void take_next(Side& from) noexcept {
    parts_[from.index].hold(from.waiting.pop().item());
    if (!from.waiting.empty()) return;
    ++starved_;
    exhausted_ = exhausted_ || from.completed();
  }

  void on_stop() noexcept override {
    for (const auto& each : sides_) each->waiting.discard();
  }

  const Combine& combine_;
  /// How many sources have no element waiting.
  std::size_t starved_;
  bool exhausted_ = false;
};

class JoinStage final : public Joining {
 public:
  JoinStage(Receiver& down, const Sources& sources, const Combine& combine, Errors errors)
      : Joining(down, sources), combine_(combine), running_(sources.size()), delays_(errors == Errors::delayed) {}

  void begin() noexcept { open_now(); }

 private:
  void on_demand(Demand /*count*/) noexcept override {
    if (!std::exchange(started_, true)) subscribe_all(unbounded);
  }

  void on_input_next(Input& from, Item item) noexcept override {
    if (!combine_) return discard(item);
    parts_[side(from).index].hold(item);
  }

  void on_input_error(Input& from, Error error) noexcept override {
    if (!delays_) return abort(std::move(error));
    errors_.add(std::move(error));
    on_input_complete(from);
  }

  void on_input_complete(Input& from) noexcept override {
    lacks_part_ = lacks_part_ || (combine_ && !parts_[side(from).index]);
    if (--running_ > 0 && (delays_ || !lacks_part_)) return;
    if (!errors_.empty()) return abort(errors_.combined());
    combined_ = combine_ && !lacks_part_;
    if (combined_) deliver_combined(combine_);
    finish();
  }

  void on_stop() noexcept override {
    if (combined_) return;
    for (HeldItem& part : parts_) part.discard();
  }

  const Combine& combine_;
  ErrorList errors_;
  std::size_t running_;
  const bool delays_;
  bool started_ = false;
  bool lacks_part_ = false;
  bool combined_ = false;
};

}  // namespace

Source zip(Site site, Sources sources, Combine combine) {
  return make_joining<ZipStage>(site, std::move(sources), std::move(combine));
}

Source join(Site site, Sources sources, Combine combine, Errors errors) {
  if (sources.empty()) return empty_source(site);
  return make_joining<JoinStage>(site, std::move(sources), std::move(combine), errors);
}

}  // namespace sluice::detail
