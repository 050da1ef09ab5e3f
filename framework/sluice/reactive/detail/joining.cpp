#include <sluice/reactive/detail/joining.hpp>

namespace sluice::detail {

Joining::Joining(Receiver& down, const Sources& sources) : Queueing(down), sources_(sources), parts_(sources.size()) {
  sides_.reserve(sources.size());
  while (sides_.size() < sources.size()) {
    sides_.push_back(std::make_unique<Side>(static_cast<Queueing&>(*this), sides_.size()));
  }
}

void Joining::subscribe_all(Demand demand) noexcept {
  if (sides_.empty()) return finish();
  for (const auto& each : sides_) {
    if (!stopped()) each->subscribe(sources_[each->index], demand);
  }
}

void Joining::deliver_combined(const Combine& combine) noexcept {
  attempt([&] { deliver(combine(parts_.data()).item()); });
}

}  // namespace sluice::detail
