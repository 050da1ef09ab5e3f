#include <sluice/webtest/detail/reply_sources.hpp>

#include <sluice/reactive/detail/draining.hpp>

namespace sluice::test::detail {
namespace {

/// A stage that is pumped whenever its reply has news.
class ReplyStage : public Draining<Stage> {
 public:
  ReplyStage(Receiver& down, Reply& reply) noexcept : Draining(down), reply_(reply) {
    reply_.reader = &news_;
    news_.schedule();
  }

 protected:
  void on_cancel() noexcept override {
    reply_.reader = nullptr;
    reply_.hang_up();
  }

  void end(const std::optional<Error>& error) noexcept {
    reply_.reader = nullptr;
    error ? fail(*error) : complete();
  }

  Reply& reply_;

 private:
  void on_news() noexcept {
    const ContextScope scope(context_);
    drain();
  }

  const Context context_ = Context::current();
  Job news_{callback<&ReplyStage::on_news>(this)};
};

class HeadStage final : public ReplyStage {
 public:
  using ReplyStage::ReplyStage;

 private:
  void pump() noexcept override {
    if (reply_.status != 0) return end(std::nullopt);
    if (reply_.ended) end(reply_.failure);
  }
};

class ChunkStage final : public ReplyStage {
 public:
  using ReplyStage::ReplyStage;

 private:
  // Even a failure waits for demand, so that it does not overtake elements that are still being decoded.
  void pump() noexcept override {
    while ((!reply_.inbox.empty() || reply_.ended) && may_produce()) {
      if (reply_.inbox.empty()) return end(reply_.failure);
      const ByteBuffer taken = std::exchange(reply_.inbox, {});
      if (reply_.carrier != nullptr) reply_.carrier->on_drained();
      std::string_view chunk = taken.view();
      emit(Item::of(chunk));
    }
  }
};

}  // namespace

Source head_source(std::shared_ptr<Reply> reply) {
  return make_source({"exchange"},
                     [reply = std::move(reply)](Receiver& down) { (new HeadStage(down, *reply))->open(); });
}

Source chunk_source(std::shared_ptr<Reply> reply) {
  return make_source({"body"}, [reply = std::move(reply)](Receiver& down) {
    if (!std::exchange(reply->body_taken, true)) return (new ChunkStage(down, *reply))->open();
    subscribe_failed(down, IllegalStateError("this response's body has already been read; send the request again"));
  });
}

}  // namespace sluice::test::detail
