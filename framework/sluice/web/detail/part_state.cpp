#include <sluice/web/detail/multipart_reader.hpp>

#include <sluice/reactive/detail/draining.hpp>

namespace sluice::detail {

class PartState::Content final : public Draining<Stage> {
 public:
  Content(Receiver& down, PartState& part) noexcept : Draining(down), part_(part) {}

  void wake() noexcept {
    const ContextScope scope(context_);
    drain();
  }

 private:
  void pump() noexcept override {
    if (part_.waiting() > 0 && claim()) {
      const std::string bytes = std::exchange(part_.waiting_, {});
      part_.reservation_.resize(0);
      part_.wake_reader();
      std::string_view view = bytes;
      emit(Item::of(view));
    }
    if (done() || part_.reader_job_ != nullptr || (part_.waiting() > 0 && !part_.error_)) return;
    part_.subscriber_ = nullptr;
    if (part_.error_) return fail(*part_.error_);
    complete();
  }

  void on_cancel() noexcept override {
    part_.subscriber_ = nullptr;
    part_.give_up();
  }

  PartState& part_;
  const Context context_ = Context::current();
};

PartState::PartState(http::PartHead part_head, Ref<RequestState> owner, Job& reader_job) noexcept
    : head(std::move(part_head)),
      request(std::move(owner)),
      reader_job_(&reader_job),
      reservation_(request->environment().collected.get(), request->environment().limits.max_collected) {}

void PartState::subscribe(Receiver& down) noexcept {
  if (std::exchange(subscribed_, true)) {
    return subscribe_failed(down, IllegalStateError("a part's content can be read only once"));
  }
  subscriber_ = new Content(down, *this);
  wake_reader();
  subscriber_->open();
}

void PartState::give_up() noexcept {
  unwanted_ = true;
  std::string().swap(waiting_);
  reservation_.resize(0);
  wake_reader();
}

bool PartState::add(std::string_view bytes) {
  if (unwanted_) return true;
  waiting_.append(bytes);
  if (subscriber_ != nullptr) subscriber_->wake();
  return reservation_.resize(waiting_.size());
}

void PartState::end(std::optional<Error> error) noexcept {
  reader_job_ = nullptr;
  error_ = std::move(error);
  if (subscriber_ != nullptr) subscriber_->wake();
}

void PartState::wake_reader() noexcept {
  if (reader_job_ != nullptr) reader_job_->schedule();
}

}  // namespace sluice::detail
