#include <sluice/reactive/detail/switching.hpp>

namespace sluice::detail {

void Switching::on_subscribe(StagePtr upstream) noexcept {
  upstream_.adopt(std::move(upstream));
  if (!switched_) {
    open();
  } else if (done()) {
    // A callback that ran while subscribing has cancelled.
    upstream_.cancel();
  } else if (demand_ > 0) {
    upstream_.request(demand_);
  }
}

void Switching::on_next(Item item) noexcept {
  use_one(demand_);
  emit(item);
}

void Switching::request(Demand count) noexcept {
  demand_ = add_demand(demand_, count);
  upstream_.request(count);
}

void Switching::switch_to(Source next) noexcept {
  upstream_.cancel();
  switched_ = true;
  next_ = std::move(next);
  drain();
}

void Switching::pump() noexcept {
  if (next_ && spend()) upstream_.subscribe(std::move(next_), *this);
}

}  // namespace sluice::detail
