#include <sluice/reactive/operators/race.hpp>

#include <sluice/reactive/detail/joining.hpp>

namespace sluice::detail {
namespace {

class RaceStage final : public Joining {
 public:
  RaceStage(Receiver& down, const Sources& sources, const Site& site, bool needs_value)
      : Joining(down, sources), site_(site), running_(sources.size()), needs_value_(needs_value) {}

  void begin() noexcept {
    open_now();
    if (sides_.empty()) return finish();
    for (const auto& each : sides_) {
      if (winner_ == nullptr && !stopped()) each->subscribe(sources_[each->index], unmet());
    }
  }

 private:
  void on_demand(Demand count) noexcept override {
    if (winner_ != nullptr) return winner_->request(count);
    for (const auto& each : sides_) each->request(count);
  }

  void on_input_next(Input& from, Item item) noexcept override {
    if (winner_ == nullptr) choose(from);
    if (&from != winner_) return discard(item);
    deliver(item);
  }

  void choose(Input& winner) noexcept {
    winner_ = &winner;
    for (const auto& each : sides_) {
      if (each.get() != winner_) each->cancel();
    }
  }

  void on_input_error(Input& from, Error error) noexcept override {
    if (decides(from)) return finish(std::move(error));
    errors_.add(std::move(error));
    drop_out();
  }

  void on_input_complete(Input& from) noexcept override {
    if (decides(from)) return finish();
    drop_out();
  }

  bool decides(const Input& from) const noexcept { return winner_ == nullptr ? !needs_value_ : winner_ == &from; }

  void drop_out() noexcept {
    if (--running_ > 0) return;
    std::string problem = describe(site_) + ": every source ended without an element";
    if (!errors_.empty()) problem += std::string(": ") + errors_.combined().what();
    finish(NoSuchElementError(problem));
  }

  const Site& site_;
  Input* winner_ = nullptr;
  ErrorList errors_;
  std::size_t running_;
  const bool needs_value_;
};

}  // namespace

Source first_with_signal(Site site, Sources sources) {
  return make_joining<RaceStage>(site, std::move(sources), site, false);
}

Source first_with_value(Site site, Sources sources) {
  return make_joining<RaceStage>(site, std::move(sources), site, true);
}

}  // namespace sluice::detail
