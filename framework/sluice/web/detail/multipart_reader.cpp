#include <sluice/web/detail/multipart_reader.hpp>

#include <sluice/http/media.hpp>
#include <sluice/reactive/detail/draining.hpp>
#include <sluice/reactive/detail/worker.hpp>
#include <sluice/web/detail/request_body.hpp>
#include <sluice/web/part.hpp>

namespace sluice::detail {
namespace {

/// Deals a body's events out to the subscriber of its parts and to each part's content. It belongs to the loop,
/// because a part is still read after the stream of parts is cancelled, as `next()` does.
class MultipartReader final : public Root, private Receiver {
 public:
  static void start(Ref<RequestState> request, Source events, Receiver& down) {
    auto* reader = new MultipartReader(std::move(request));
    reader->parts_ = new Parts(down, *reader);
    reader->upstream_.subscribe(std::move(events), *reader);
    reader->parts_->open();
  }

 private:
  class Parts final : public Stage {
   public:
    Parts(Receiver& down, MultipartReader& reader) noexcept : Stage(down), reader_(reader) {}

    using Stage::complete;
    using Stage::emit;
    using Stage::fail;

    void request(Demand count) noexcept override {
      reader_.demand_ = add_demand(reader_.demand_, count);
      reader_.advance();
    }

   private:
    void on_cancel() noexcept override {
      reader_.parts_ = nullptr;
      reader_.advance();
    }

    MultipartReader& reader_;
  };

  explicit MultipartReader(Ref<RequestState> request) noexcept : request_(std::move(request)) {}

  const Limits& limits() const noexcept { return request_->environment().limits; }

  void on_subscribe(StagePtr upstream) noexcept override { upstream_.adopt(std::move(upstream)); }

  void on_next(Item item) noexcept override {
    auto& event = item.as<http::MultipartEvent>();
    if (event.kind == http::MultipartEvent::Kind::head) {
      use_one(demand_);
      part_ = make_ref<PartState>(std::move(event.head), request_, advancing_);
      Part part(part_);
      parts_->emit(Item::of(part));
    } else if (event.kind == http::MultipartEvent::Kind::end) {
      if (!part_->is_being_read()) kept_ += part_->waiting();
      std::exchange(part_, {})->end();
    } else if (const Ref<PartState> part = part_; !part->add(event.content)) {
      return stop(http::Reservation::refusal());
    }
    awaiting_event_ = false;
    advance();
  }

  void on_error(Error error) noexcept override { stop(std::move(error)); }
  void on_complete() noexcept override { stop(std::nullopt); }
  void abandon() noexcept override { stop(RejectedError("the server stopped before the body ended")); }

  void advance() noexcept {
    if (stopped_) return;
    const ContextScope scope(context_);
    const bool part_is_wanted = part_ && !part_->is_unwanted();
    if (parts_ == nullptr && !part_is_wanted) return stop(std::nullopt);
    if (awaiting_event_) return;
    const bool next_is_wanted = parts_ != nullptr && demand_ > 0;
    bool reads_on = next_is_wanted;
    if (part_is_wanted && part_->is_being_read()) {
      reads_on = part_->waiting() == 0;
    } else if (part_is_wanted) {
      // Its holder may subscribe later, so the way to the next part is to keep this one's content.
      reads_on = next_is_wanted && kept_ + part_->waiting() <= limits().max_body;
    }
    const bool may_be_stuck =
        !reads_on && part_is_wanted && !part_->is_being_read() && (next_is_wanted || parts_ == nullptr);
    if (!may_be_stuck) {
      patience_.stop();
    } else if (!patience_.running()) {
      patience_.start(limits().body_timeout);
    }
    if (!reads_on) return;
    awaiting_event_ = true;
    upstream_.request(1);
  }

  void lose_patience() noexcept {
    if (parts_ == nullptr) return stop(TimeoutError("a part's content was not subscribed to in time"));
    stop(http::too_large("the content of parts that are kept unread", limits().max_body));
  }

  void stop(std::optional<Error> error) noexcept {
    if (std::exchange(stopped_, true)) return;
    const ContextScope scope(context_);
    upstream_.cancel();
    patience_.stop();
    advancing_.stop();
    retire();
    // The content's subscriber hears first, and often cancels the parts, so that the error is reported once.
    if (part_) std::exchange(part_, {})->end(error);
    Parts* parts = std::exchange(parts_, nullptr);
    if (parts == nullptr) return;
    if (error) return parts->fail(*std::move(error));
    parts->complete();
  }

  const Ref<RequestState> request_;
  const Context context_ = Context::current();
  Upstream upstream_;
  Parts* parts_ = nullptr;
  Demand demand_ = 0;
  /// The part whose content is arriving.
  Ref<PartState> part_;
  /// The content of earlier parts that ended before anyone read them.
  std::size_t kept_ = 0;
  Job advancing_{callback<&MultipartReader::advance>(this)};
  Timer patience_{callback<&MultipartReader::lose_patience>(this)};
  bool awaiting_event_ = false;
  bool stopped_ = false;
};

}  // namespace

Source read_parts(Site site, Ref<RequestState> request) {
  const std::string_view type = body_type(*request);
  if (auto refusal = refuse_unreadable(*request, media::includes("multipart/*", type), media::multipart_form)) {
    return error_source(site, *std::move(refusal));
  }
  const Limits& limits = request->environment().limits;
  Source events = http::decode_with(
      site, body_chunks(site, request),
      [type, &limits] { return std::make_unique<http::MultipartParser>(type, limits); }, decode_limits(*request));
  Source parts = make_source(
      site, [request, events = std::move(events)](Receiver& down) { MultipartReader::start(request, events, down); });
  return on_request_loop(site, std::move(request), std::move(parts));
}

}  // namespace sluice::detail
