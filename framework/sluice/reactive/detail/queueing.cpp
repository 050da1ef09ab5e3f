#include <sluice/reactive/detail/queueing.hpp>

namespace sluice::detail {

Input::Input(Queueing& owner) noexcept : owner_(owner) { owner.inputs_.push_back(*this); }

void Input::subscribe(Source source, Demand demand) noexcept {
  attached_ = cancelled_ = completed_ = false;
  early_demand_ = demand;
  used_ = 0;
  upstream_.subscribe(std::move(source), *this);
}

void Input::request(Demand count) noexcept {
  if (attached_) return upstream_.request(count);
  early_demand_ = add_demand(early_demand_, count);
}

void Input::cancel() noexcept {
  cancelled_ = true;
  upstream_.cancel();
}

void Input::refill(Demand window) noexcept {
  if (++used_ == refill_point(window)) request(std::exchange(used_, 0));
}

void Input::on_subscribe(StagePtr stage) noexcept {
  upstream_.adopt(std::move(stage));
  attached_ = true;
  if (cancelled_ || owner_.stopped_) upstream_.cancel();
  const Demand demand = early_demand_;
  if (owner_.opener_ == this && !owner_.opened_) owner_.open_now();
  if (demand > 0) upstream_.request(demand);
}

void Input::on_next(Item item) noexcept {
  if (owner_.stopped_) return discard(item);
  owner_.on_input_next(*this, item);
}

void Input::on_error(Error error) noexcept {
  if (owner_.stopped_) return drop_error(error);
  owner_.on_input_error(*this, std::move(error));
}

void Input::on_complete() noexcept {
  completed_ = true;
  if (!owner_.stopped_) owner_.on_input_complete(*this);
}

void Queueing::request(Demand count) noexcept {
  demand_ = add_demand(demand_, count);
  if (!stopped_) on_demand(count);
  drain();
}

void Queueing::follow(Input& main, Source source, Demand demand) noexcept {
  opener_ = &main;
  main.subscribe(std::move(source), demand);
}

void Queueing::open_now() noexcept {
  open();
  opened_ = true;
  drain();
}

void Queueing::deliver(Item item) noexcept {
  if (stopped_) return discard(item);
  if (emitting_ || !queue_.empty() || !claim()) {
    queue_.push(item);
    return drain();
  }
  if (draining()) return hand_over(item);
  run_exclusively([&] { hand_over(item); });
}

void Queueing::finish(std::optional<Error> error) noexcept {
  if (error && (done() || error_)) return drop_error(*error);
  if (error) error_ = std::move(error);
  stop();
  drain();
}

void Queueing::abort(Error error) noexcept {
  if (done() || error_) return drop_error(error);
  error_ = std::move(error);
  // Exclusive, so that a request from a cancel or discard callback cannot end the stream half way through.
  const auto clear = [this] {
    stop();
    queue_.discard();
    drain();
  };
  if (draining()) return clear();
  run_exclusively(clear);
}

Demand Queueing::unmet() const noexcept {
  if (demand_ == unbounded) return unbounded;
  const auto queued = static_cast<Demand>(queue_.size());
  return demand_ > queued ? demand_ - queued : 0;
}

Demand Queueing::surplus() const noexcept {
  const auto queued = static_cast<Demand>(queue_.size());
  return queued > demand_ ? queued - demand_ : 0;
}

void Queueing::pump() noexcept {
  while (!queue_.empty() && claim()) hand_over(queue_.pop().item());
  if (!stopped_) return advance();
  // Before it is opened there is no demand, so only the end could be signalled too early.
  if (!queue_.empty() || done() || (!opened_ && demand_ == 0)) return;
  if (error_) return fail(*error_);
  complete();
}

void Queueing::on_cancel() noexcept {
  stop();
  queue_.discard();
}

void Queueing::stop() noexcept {
  if (std::exchange(stopped_, true)) return;
  while (Input* input = inputs_.pop_front()) input->cancel();
  on_stop();
}

void Queueing::hand_over(Item item) noexcept {
  emitting_ = true;
  emit(item);
  emitting_ = false;
  if (!stopped_) on_delivered();
}

}  // namespace sluice::detail
