#include <sluice/web/detail/response_stream.hpp>

#include <sluice/reactive/logging.hpp>
#include <sluice/web/detail/request_identity.hpp>
#include <sluice/web/error_response.hpp>

namespace sluice::detail {

struct ResponseStream::Prelude final : Pooled {
  explicit Prelude(ResponseStream& stream) : end_of_turn(callback<&ResponseStream::announce_ready>(&stream)) {}
  ~Prelude() override { request->opened_stream = nullptr; }

  Ref<RequestState> request;
  Ref<const ResponseBody> body;
  Opener* opener = nullptr;
  Job end_of_turn;
  ByteBuffer first_element;
  std::optional<Error> error;
  bool completed = false;
};

ResponseStream::ResponseStream(const RequestState& request, const StreamBody& body, http::StreamFormat format) noexcept
    : encoder_(format, body.codec), request_id_(request.id), heartbeat_(request.environment().limits.heartbeat) {}

ResponseStream::~ResponseStream() = default;

void ResponseStream::open(Ref<RequestState> request, const StreamBody& body, http::StreamFormat format,
                          Opener& opener) {
  if (request->opened_stream != nullptr) request->opened_stream->stop();
  auto* stream = new ResponseStream(*request, body, format);
  request->opened_stream = stream;
  stream->prelude_ = std::make_unique<Prelude>(*stream);
  Prelude& prelude = *stream->prelude_;
  prelude.request = std::move(request);
  prelude.body = Ref<const ResponseBody>::share(&body);
  prelude.opener = &opener;
  const bool opens_with_id = body.codec.write_resume_point != nullptr;
  if (stream->is_event_stream() && !opens_with_id) prelude.end_of_turn.schedule_at_end_of_turn();
  stream->upstream_.subscribe(body.source_for(prelude.request), *stream);
}

bool ResponseStream::serves(const ResponseBody* body) const noexcept { return prelude_->body.get() == body; }

void ResponseStream::attach(http::Exchange& exchange, const http::ResponseHead& head,
                            const ResponseParts& response) noexcept {
  const ContextScope scope(context_);
  std::unique_ptr<Prelude> prelude = std::move(prelude_);
  exchange_ = &exchange;
  end_mark_ = is_event_stream() && response.end_mark && prelude->request->head.method == HttpMethod::GET;
  finish_on_shutdown_ = !is_event_stream() || response.finish_on_shutdown;
  if (prelude->request->streaming_exchange != nullptr) unread_request_ = prelude->request;
  exchange.set_responder(*this);
  exchange.begin_stream(head);
  outcome_.status = head.status;
  watchers_ = std::move(prelude->request->watchers);
  watchers_.stream(*this);
  exchange.stream_buffer().append(prelude->first_element.view());
  if (prelude->error) return on_error(*prelude->error);
  if (prelude->completed) return on_complete();
  prelude.reset();
  if (exchange.is_shutting_down() && !finish_on_shutdown_) return stop();
  if (is_event_stream()) heartbeat_timer_.start(heartbeat_);
  request_next();
}

void ResponseStream::stop() noexcept {
  Opener* opener = prelude_ ? prelude_->opener : nullptr;
  if (prelude_ && prelude_->error) drop_error(*prelude_->error);
  prelude_.reset();
  heartbeat_timer_.stop();
  resume_.stop();
  if (unread_request_) unread_request_->streaming_exchange = nullptr;
  if (exchange_ != nullptr) std::exchange(exchange_, nullptr)->abort();
  retire();
  {
    const ContextScope scope(context_);
    upstream_.cancel();
  }
  watchers_.end(outcome_);
  if (opener != nullptr) opener->on_failed(IllegalStateError("this streamed body was given up before it began"));
}

void ResponseStream::fail(Error error) noexcept {
  const ContextScope scope(context_);
  upstream_.cancel();
  on_error(std::move(error));
}

void ResponseStream::on_subscribe(StagePtr upstream) noexcept {
  upstream_.adopt(std::move(upstream));
  if (!prelude_) return upstream_.cancel();
  read_ahead_.request_from(upstream_);
}

void ResponseStream::on_next(Item item) noexcept {
  try {
    const std::size_t size =
        encoder_.write(item, exchange_ != nullptr ? exchange_->stream_buffer() : prelude_->first_element);
    outcome_.body_bytes += size;
    read_ahead_.note_element(size);
  } catch (...) {
    return fail(Error::current());
  }
  if (exchange_ == nullptr) return announce_ready();
  request_next();
}

void ResponseStream::on_error(Error error) noexcept {
  if (prelude_) {
    Opener* opener = std::exchange(prelude_->opener, nullptr);
    if (opener == nullptr) {
      prelude_->error = std::move(error);
      return;
    }
    stop();
    return opener->on_failed(std::move(error));
  }
  if (exchange_ == nullptr) return drop_error(error);
  const TraceContext* trace = TraceContext::current();
  const Problem problem(error, trace != nullptr ? std::string(trace->request_id()) : format_request_id(request_id_),
                        {});
  if (is_event_stream()) {
    http::event_stream::write(ServerSentEvent<std::string>{.data = problem.document, .event = "failure"},
                              exchange_->stream_buffer());
  } else if (error.is<ResponseStatusException>() && problem.status != 500) {
    log_aborted_response(error);
  }
  stop();
}

void ResponseStream::on_complete() noexcept {
  if (prelude_) {
    prelude_->completed = true;
    return announce_ready();
  }
  ByteBuffer& out = exchange_->stream_buffer();
  const std::size_t start = out.size();
  encoder_.finish(out);
  if (end_mark_) http::event_stream::write_end_mark(out);
  outcome_.body_bytes += out.size() - start;
  outcome_.finished = true;
  std::exchange(exchange_, nullptr)->end_stream();
  stop();
}

// Resuming in the next turn, under the shared budget, keeps a fast reader from holding the loop.
void ResponseStream::on_room() noexcept {
  const ContextScope scope(context_);
  resume_.schedule();
}

void ResponseStream::on_shutdown() noexcept {
  if (!finish_on_shutdown_) stop();
}

void ResponseStream::on_lost() noexcept {
  exchange_ = nullptr;
  stop();
}

void ResponseStream::announce_ready() noexcept {
  if (Opener* opener = std::exchange(prelude_->opener, nullptr)) opener->on_ready();
}

void ResponseStream::request_next() noexcept {
  if (read_ahead_.wants_more() && exchange_->has_room()) read_ahead_.request_from(upstream_);
}

void ResponseStream::keep_alive() noexcept {
  const Instant due = after(exchange_->last_sent(), heartbeat_);
  if (due > now()) return heartbeat_timer_.start_at(due);
  if (exchange_->has_room()) {
    ByteBuffer& out = exchange_->stream_buffer();
    out.append(": keep-alive\n");
    const auto write_resume_point = encoder_.codec().write_resume_point;
    if (write_resume_point != nullptr && upstream_.active()) write_resume_point(upstream_.stage(), out);
    out.append('\n');
  }
  heartbeat_timer_.start(heartbeat_);
}

}  // namespace sluice::detail
