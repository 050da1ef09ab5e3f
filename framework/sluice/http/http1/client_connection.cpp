#include <sluice/http/http1/client_connection.hpp>

#include <sluice/http/detail/transport.hpp>
#include <sluice/http/http1/chunk_writer.hpp>
#include <sluice/http/http1/response_parser.hpp>
#include <sluice/reactive/detail/timer.hpp>

namespace sluice::http {
namespace {

void write_request_head(const CallHead& head, ByteBuffer& out) {
  out.append(name(head.method));
  out.append(' ');
  out.append(head.target);
  out.append(" HTTP/1.1\r\nHost: ");
  out.append(head.authority);
  if (head.declares_size()) {
    out.append("\r\nContent-Length: ");
    out.append(std::to_string(*head.body_size));
  } else if (!head.body_size) {
    out.append("\r\nTransfer-Encoding: chunked");
  }
  out.append("\r\n");
  out.append(head.headers.lines());
  out.append("\r\n");
}

class Http1Client final : public ClientConnection, private ClientExchange, private io::Socket::Events {
 public:
  /// From an io::Socket or an io::Descriptor.
  template <class Connected>
  Http1Client(Connected&& connected, std::size_t max_head, ClientConnection::Events& events)
      : events_(events), max_head_(max_head), transport_(io::Socket(std::forward<Connected>(connected), *this), *this) {
    settle_later();
  }

  std::size_t capacity() const noexcept override { return is_idle() && !closed_ ? 1 : 0; }
  bool is_idle() const noexcept override { return !parser_; }
  void close() noexcept override { fail({"the connection was closed"}); }

  ClientExchange& start(const CallHead& head, Caller& caller) noexcept override {
    caller_ = &caller;
    parser_.emplace(head.method == HttpMethod::HEAD, max_head_);
    call_ = {.is_chunked = !head.body_size, .body_ended = head.body_size == 0U};
    write_request_head(head, transport_.output());
    settle_later();
    return *this;
  }

 private:
  struct CallState {
    bool is_chunked = false;
    bool body_ended = false;
    bool has_left = false;
    bool is_answered = false;
    bool room_awaited = false;
  };

  ByteBuffer& body_buffer() noexcept override {
    ByteBuffer& out = transport_.output();
    if (call_.is_chunked) chunks_.open(out);
    settle_later();
    return out;
  }

  bool has_room() noexcept override {
    call_.room_awaited = !transport_.has_room();
    return !call_.room_awaited;
  }

  void end_body() noexcept override {
    if (call_.is_chunked) chunks_.finish(transport_.output());
    call_.body_ended = true;
    settle_later();
  }

  bool ends_at_close() const noexcept override { return parser_->ends_at_close(); }
  void pause_response() noexcept override { socket().limit_reads(0); }
  void resume_response() noexcept override { socket().limit_reads(io::Socket::any_amount); }

  // Inside a read, the rest of that read may still end the response and so save the connection.
  void cancel() noexcept override {
    caller_ = nullptr;
    settle_later();
  }

  void on_data(std::string_view bytes) noexcept override {
    if (is_idle() || (has_waited_ && !call_.has_left)) return break_off("the server spoke out of turn");
    call_.is_answered = true;
    while (!closed_) {
      switch (parser_->next(bytes)) {
        case ParseStep::head:
          if (caller_ != nullptr) caller_->on_head(parser_->status(), std::move(parser_->headers()));
          break;
        case ParseStep::body:
          if (caller_ != nullptr) caller_->on_body(parser_->body());
          break;
        case ParseStep::end: return finish(bytes.empty() && parser_->keeps_alive());
        case ParseStep::refused: return fail({"the response is not valid HTTP: " + parser_->fault()});
        case ParseStep::need_more: return;
      }
    }
  }

  void on_end_of_input() noexcept override {
    if (is_idle()) return close();
    if (parser_->end_of_input() != ParseStep::end) return break_off(parser_->fault());
    if (socket().input_was_cut_short()) return break_off("the connection closed without ending TLS");
    finish(false);
  }

  void on_written() noexcept override {
    transport_.unblock();
    settle_later();
  }

  void on_broken() noexcept override {
    if (transport_.was_refused()) return fail({.reason = transport_.failure(), .is_tls_refusal = true});
    break_off(transport_.failure());
  }

  void settle_later() noexcept { settle_at_end_of_turn(settling_); }

  void settle() noexcept {
    if (is_idle()) {
      has_waited_ = true;
      return;
    }
    if (caller_ == nullptr) return close();
    if (chunks_.is_open()) chunks_.close(transport_.output());
    call_.has_left = true;
    transport_.flush();
    if (!socket().is_open()) return on_broken();
    transport_.release_output();
    if (transport_.has_room() && std::exchange(call_.room_awaited, false)) caller_->on_room();
  }

  bool has_sent_all() const noexcept { return call_.body_ended && transport_.unsent() == 0; }

  void finish(bool keeps_alive) noexcept {
    Caller* caller = std::exchange(caller_, nullptr);
    if (keeps_alive && has_sent_all()) {
      parser_.reset();
      has_waited_ = true;
      resume_response();
      events_.on_capacity_changed();
    } else {
      close();
    }
    if (caller != nullptr) caller->on_end();
  }

  void break_off(std::string reason) noexcept {
    using Resend = CallFailure::Resend;
    const bool was_stale = has_waited_ && !call_.is_answered;
    fail({std::move(reason), !was_stale ? Resend::never : (call_.has_left ? Resend::if_idempotent : Resend::safe)});
  }

  void fail(const CallFailure& failure) noexcept {
    if (std::exchange(closed_, true)) return;
    // The kernel would otherwise go on sending a request that has been given up.
    if (!is_idle() && !has_sent_all()) socket().reset();
    socket().close();
    settling_.stop();
    events_.on_closed();
    if (Caller* caller = std::exchange(caller_, nullptr)) caller->on_failure(failure);
  }

  io::Socket& socket() noexcept { return transport_.socket(); }

  ClientConnection::Events& events_;
  const std::size_t max_head_;
  Transport transport_;
  /// Present from a call's start to the end of its response, even once the caller has left.
  std::optional<ResponseParser> parser_;
  Caller* caller_ = nullptr;
  ChunkWriter chunks_;
  CallState call_;
  /// Whether it has ever been idle, so that the server may have closed it for that.
  bool has_waited_ = false;
  bool closed_ = false;
  detail::Job settling_{detail::callback<&Http1Client::settle>(this)};
};

}  // namespace

std::unique_ptr<ClientConnection> open_http1_client(io::Socket&& socket, std::size_t max_head,
                                                    ClientConnection::Events& events) {
  return std::make_unique<Http1Client>(std::move(socket), max_head, events);
}

std::unique_ptr<ClientConnection> open_http1_client(io::Descriptor connected, std::size_t max_head,
                                                    ClientConnection::Events& events) {
  return std::make_unique<Http1Client>(std::move(connected), max_head, events);
}

}  // namespace sluice::http
