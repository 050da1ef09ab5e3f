#include <sluice/webtest/detail/memory_exchange.hpp>

#include <sluice/http/date.hpp>

namespace sluice::test::detail {
namespace {

/// Like a connection, it only notes what it is told, and calls back from `settle`.
class MemoryExchange final : public Carrier, public http::Exchange {
 public:
  MemoryExchange(bool is_head_request, std::string body, std::shared_ptr<Reply> reply)
      : reply_(std::move(reply)), body_(std::move(body)), is_head_request_(is_head_request) {
    reply_->carrier = this;
  }

 private:
  void on_drained() noexcept override { settle_later(); }

  void leave() noexcept override {
    left_ = true;
    settle_later();
  }

  void abandon() noexcept override {
    reply_->end(IllegalStateError("the WebTestClient that this response came from is gone"));
    lose_connection();
  }

  void read_body(http::BodyReader& reader) noexcept override {
    reader_ = &reader;
    body_paused_ = false;
    settle_later();
  }

  void pause_body() noexcept override { body_paused_ = true; }

  void abandon_body() noexcept override {
    reader_ = nullptr;
    settle_later();
  }

  void set_responder(http::Responder& responder) noexcept override { responder_ = &responder; }

  void respond(const http::ResponseHead& head, std::string_view body) noexcept override {
    send_head(head, body.size());
    if (http::may_have_body(head.status) && !is_head_request_) reply_->inbox.append(body);
    end_stream();
  }

  void begin_stream(const http::ResponseHead& head) noexcept override { send_head(head, std::nullopt); }

  ByteBuffer& stream_buffer() noexcept override {
    last_sent_ = now();
    reply_->wake_reader();
    return reply_->inbox;
  }

  bool has_room() noexcept override {
    const bool room = reply_->inbox.size() < Reply::inbox_mark;
    room_awaited_ = room_awaited_ || !room;
    return room;
  }

  Instant last_sent() const noexcept override { return last_sent_; }
  bool is_shutting_down() const noexcept override { return false; }
  void end_stream() noexcept override { finish(std::nullopt); }
  void abort() noexcept override { finish(Error("the server aborted the response")); }

  void send_head(const http::ResponseHead& head, std::optional<std::uint64_t> size) {
    HttpHeaders& headers = reply_->headers = head.headers;
    if (!head.has_own_date) headers.add("Date", http::current_date());
    if (!head.has_own_type && !head.default_type.empty()) headers.add("Content-Type", head.default_type);
    if (size && http::may_have_body(head.status)) headers.add("Content-Length", std::to_string(*size));
    reply_->status = head.status;
    reply_->wake_reader();
  }

  void finish(std::optional<Error> error) noexcept {
    responder_ = nullptr;
    reply_->end(std::move(error));
    settle_later();
  }

  void settle_later() noexcept {
    const ContextScope no_context;
    settling_.schedule();
  }

  void settle() noexcept {
    if (left_ || (reply_->ended && reader_ == nullptr)) return lose_connection();
    if (reader_ != nullptr && !body_paused_) deliver_body();
    if (responder_ != nullptr && room_awaited_ && has_room()) {
      room_awaited_ = false;
      responder_->on_room();
    }
  }

  void deliver_body() noexcept {
    constexpr std::size_t piece_size = std::size_t{16} * 1024;
    settle_later();
    if (unread_.empty()) return std::exchange(reader_, nullptr)->on_body_end();
    const std::string_view piece = unread_.substr(0, piece_size);
    unread_.remove_prefix(piece.size());
    reader_->on_body(piece);
  }

  void lose_connection() noexcept {
    reply_->carrier = nullptr;
    if (responder_ != nullptr) std::exchange(responder_, nullptr)->on_lost();
    if (reader_ != nullptr) {
      std::exchange(reader_, nullptr)->on_body_error(ResponseStatusException(400, "the client has left"));
    }
    settling_.stop();
    retire();
  }

  const std::shared_ptr<Reply> reply_;
  const std::string body_;
  std::string_view unread_ = body_;
  Job settling_{callback<&MemoryExchange::settle>(this)};
  http::Responder* responder_ = nullptr;
  http::BodyReader* reader_ = nullptr;
  Instant last_sent_ = now();
  const bool is_head_request_;
  bool body_paused_ = false;
  bool room_awaited_ = false;
  bool left_ = false;
};

}  // namespace

void serve_in_memory(http::Service& service, http::RequestHead head, std::string body, std::shared_ptr<Reply> reply) {
  head.body_size = body.size();
  auto* exchange = new MemoryExchange(head.method == HttpMethod::HEAD, std::move(body), std::move(reply));
  service.serve(*exchange, std::move(head));
}

}  // namespace sluice::test::detail
