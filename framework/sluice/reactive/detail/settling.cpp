#include <sluice/reactive/detail/settling.hpp>

#include <sluice/reactive/detail/switching.hpp>
#include <sluice/reactive/operators/defer.hpp>

namespace sluice::detail {
namespace {

class SettleStage final : public Switching {
 public:
  SettleStage(Receiver& down, const SettlingRecipe& recipe) noexcept : Switching(down), recipe_(recipe) {}

  void request(Demand count) noexcept override {
    const bool is_first = !std::exchange(started_, true);
    Switching::request(count);
    if (!is_first) return;
    Source outcome = recipe_.settled_source();
    const auto ready = outcome->sole_value();
    if (!ready) return switch_to(std::move(outcome));
    emit(*ready);
    complete();
  }

 private:
  const SettlingRecipe& recipe_;
  bool started_ = false;
};

}  // namespace

void SettlingRecipe::subscribe(Receiver& down) const noexcept {
  if (records_trails()) return subscribe_owning(as_operators(), down);
  (new SettleStage(down, *this))->open();
}

}  // namespace sluice::detail
