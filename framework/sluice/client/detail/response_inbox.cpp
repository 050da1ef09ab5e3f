#include <sluice/client/detail/response_inbox.hpp>

#include <sluice/reactive/detail/dispatch.hpp>
#include <sluice/reactive/detail/draining.hpp>

namespace sluice::detail {

class ResponseInbox::Reader final : public Draining<Stage> {
 public:
  Reader(Receiver& down, ResponseInbox& inbox) noexcept : Draining(down), inbox_(inbox) { inbox_.reader_ = this; }

  /// Emits the bytes where they are, if they are wanted now.
  bool offer(std::string_view bytes) noexcept {
    if (draining() || !claim()) return false;
    const Dispatch dispatch(context_);
    run_exclusively([&] { emit(Item::of(bytes)); });
    return true;
  }

  void wake() noexcept {
    const Dispatch dispatch(context_);
    drain();
  }

 private:
  void pump() noexcept override {
    while (!inbox_.held_.empty() && may_produce()) {
      const bool was_full = inbox_.is_full();
      const ByteBuffer taken = std::exchange(inbox_.held_, {});
      if (was_full) inbox_.supplier_.on_drained();
      std::string_view bytes = taken.view();
      emit(Item::of(bytes));
    }
    // A failure waits for demand, so that it does not overtake elements that are still being decoded.
    if (done() || !inbox_.ended_ || !inbox_.held_.empty() || (inbox_.failure_ && demand_ == 0)) return;
    inbox_.reader_ = nullptr;
    inbox_.failure_ ? fail(*std::move(inbox_.failure_)) : complete();
  }

  void on_cancel() noexcept override {
    inbox_.reader_ = nullptr;
    inbox_.held_.release();
    inbox_.supplier_.cancel();
  }

  ResponseInbox& inbox_;
  const Context context_ = Context::current();
};

void ResponseInbox::put(std::string_view bytes) noexcept {
  if (reader_ != nullptr && held_.empty() && reader_->offer(bytes)) return;
  held_.append(bytes);
}

void ResponseInbox::end(std::optional<Error> failure) noexcept {
  ended_ = true;
  failure_ = std::move(failure);
  if (reader_ != nullptr) reader_->wake();
}

void ResponseInbox::subscribe(Receiver& down) noexcept {
  if (!std::exchange(taken_, true)) return (new Reader(down, *this))->open();
  subscribe_failed(down, IllegalStateError("this response's body has already been read; send the request again"));
}

}  // namespace sluice::detail
