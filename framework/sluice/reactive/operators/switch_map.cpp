#include <sluice/reactive/operators/switch_map.hpp>

#include <sluice/reactive/detail/queueing.hpp>

namespace sluice::detail {
namespace {

class SwitchMapStage final : public Queueing {
 public:
  SwitchMapStage(Receiver& down, const SourceFor& inner_for) noexcept : Queueing(down), inner_for_(inner_for) {}

  void begin(const Source& source) noexcept { follow(outer_, source, unbounded); }

 private:
  void on_demand(Demand count) noexcept override { inner_.request(count); }

  void on_input_next(Input& from, Item item) noexcept override {
    if (&from == &inner_) return deliver(item);
    inner_.cancel();
    started_ = true;
    Source inner;
    if (attempt([&] { inner = inner_for_(item); })) inner_.subscribe(std::move(inner), unmet());
  }

  void on_input_complete(Input& /*from*/) noexcept override {
    if (outer_.completed() && (!started_ || inner_.completed())) finish();
  }

  const SourceFor& inner_for_;
  Input inner_{*this};
  Input outer_{*this};
  bool started_ = false;
};

}  // namespace

Source switch_map(Site site, Source source, SourceFor inner_for) {
  return make_queueing<SwitchMapStage>(site, std::move(source), std::move(inner_for));
}

}  // namespace sluice::detail
