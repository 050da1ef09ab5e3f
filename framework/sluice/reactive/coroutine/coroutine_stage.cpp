#include <sluice/reactive/coroutine/coroutine_stage.hpp>

namespace sluice::detail {
namespace {

/// Coroutines that await one another through operators each run in a stage of their own, inside the last.
/// Past this depth the next one starts from the worker's loop instead.
constexpr int max_nested_coroutine_stages = 16;
constinit thread_local int nested_coroutine_stages = 0;

}  // namespace

CoroutineRecipe::~CoroutineRecipe() {
  if (const Frame* frame = frame_.load(std::memory_order_relaxed)) frame->handle_.destroy();
}

void CoroutineRecipe::subscribe(Receiver& down) const noexcept {
  // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new): running out of memory inside a signal ends the process
  if (Frame* frame = take_frame()) return (new CoroutineStage(down, *frame))->open();
  subscribe_failed(down,
                   IllegalStateError(describe(site()) + " runs once per call, so it can be subscribed only once; "
                                                        "wrap the call in defer() to run it for each subscription"));
}

CoroutineStage::CoroutineStage(Receiver& down, Frame& frame) noexcept : Draining(down), top_(&frame) {
  frame.stage_ = this;
}

void CoroutineStage::request(Demand count) noexcept {
  const bool was_starved = demand_ == 0;
  demand_ = add_demand(demand_, count);
  if (!was_starved) return;
  if (readers_.empty()) return drain();
  wake();
}

void CoroutineStage::wake() noexcept {
  if (!draining()) end_of_turn_.schedule_at_end_of_turn();
}

void CoroutineStage::on_subscribe(StagePtr upstream) noexcept {
  awaited_.adopt(std::move(upstream));
  if (done()) return awaited_.cancel();
  awaited_.request(unbounded);
}

void CoroutineStage::on_error(Error error) noexcept {
  error_ = std::move(error);
  wake();
}

void CoroutineStage::pump() noexcept {
  if (nested_coroutine_stages == max_nested_coroutine_stages) return end_of_turn_.schedule_at_end_of_turn();
  ++nested_coroutine_stages;
  while (can_resume() && spend()) resume();
  --nested_coroutine_stages;
  if (done()) destroy_frames();
}

void CoroutineStage::on_cancel() noexcept {
  awaited_.cancel();
  for (ElementReader* reader = readers_.front(); reader != nullptr; reader = readers_.after(*reader)) reader->cancel();
  if (draining()) return;
  if (awaited_.is_open() || !readers_.empty()) return wake();
  destroy_frames();
}

void CoroutineStage::on_end_of_turn() noexcept {
  if (done()) return destroy_frames();
  drain();
}

bool CoroutineStage::can_resume() const noexcept {
  return !done() && demand_ > 0 && !awaited_.active() && (wanted_reader_ == nullptr || wanted_reader_->has_answer());
}

void CoroutineStage::resume() noexcept {
  awaited_.close();
  if (ElementReader* reader = std::exchange(wanted_reader_, nullptr)) reader->answer(value_, error_);
  if (done()) return;
  {
    // Undoes a ContextScope that the body holds across a suspension.
    const ContextScope scope(context_);
    top_->handle_.resume();
  }
  if (done()) return;
  if (top_->handle_.done()) return finish_frame();
  if (wanted_mono_) return await(std::move(wanted_mono_));
  if (wanted_reader_ == nullptr) return emit_value();
  if (wanted_reader_->join(*this, readers_)) return wanted_reader_->ask();
  wanted_reader_ = nullptr;
  error_ = IllegalStateError("a FluxReader belongs to the coroutine that first read from it; pass the Flux instead");
}

void CoroutineStage::await(Source mono) noexcept {
  const auto* callee = is_coroutine(mono) ? static_cast<const CoroutineRecipe*>(mono.get()) : nullptr;
  Frame* frame = callee != nullptr && callee->kind() == Frame::Kind::mono ? callee->take_frame() : nullptr;
  if (frame == nullptr) return awaited_.open(std::move(mono), *this);
  frame->stage_ = this;
  calls_.push_back({std::exchange(top_, frame), std::move(mono)});
}

void CoroutineStage::finish_frame() noexcept {
  pop_frame();
  if (top_ != nullptr) return;
  if (auto error = std::exchange(error_, std::nullopt)) return fail(std::move(*error));
  if (value_) emit_value();
  complete();
}

void CoroutineStage::emit_value() noexcept {
  use_one(demand_);
  emit(value_.item());
  value_.reset();
}

void CoroutineStage::pop_frame() noexcept {
  std::exchange(top_, nullptr)->handle_.destroy();
  if (calls_.empty()) return;
  top_ = calls_.back().caller;
  calls_.pop_back();
}

void CoroutineStage::destroy_frames() noexcept {
  const ContextScope scope(context_);
  end_of_turn_.stop();
  wanted_mono_ = {};
  awaited_.close();
  value_.discard();
  if (const auto error = std::exchange(error_, std::nullopt)) drop_error(*error);
  while (top_ != nullptr) pop_frame();
  while (ElementReader* reader = readers_.front()) reader->close();
}

}  // namespace sluice::detail
