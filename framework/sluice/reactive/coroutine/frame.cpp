#include <sluice/reactive/coroutine/frame.hpp>

#include <sluice/reactive/coroutine/coroutine_stage.hpp>

namespace sluice::detail {

bool Frame::may_continue() const noexcept {
  if (stage_->done() || this_thread.budget <= 0) return false;
  --this_thread.budget;
  return true;
}

void Frame::wait_for(Source mono) noexcept { stage_->wanted_mono_ = std::move(mono); }

void Frame::wait_for(ElementReader& reader) noexcept { stage_->wanted_reader_ = &reader; }

HeldItem& Frame::result() {
  if (stage_->error_) {
    stage_->value_.reset();
    const Error error = *std::exchange(stage_->error_, std::nullopt);
    error.rethrow();
  }
  return stage_->value_;
}

Source Frame::into_source(std::coroutine_handle<> handle, Kind kind, Where where) {
  handle_ = handle;
  return make_ref<CoroutineRecipe>(*this, kind, where);
}

void Frame::set_value(Item value) { stage_->value_.hold(value); }

void Frame::set_error(Error error) noexcept { stage_->error_ = std::move(error); }

void throw_awaited_empty(Where where) {
  throw NoSuchElementError(describe({"co_await", where}) +
                           " got an empty Mono; if that is expected, use co_await as_optional(mono)");
}

}  // namespace sluice::detail
