#include <sluice/http/http1/server_connection.hpp>

#include <sluice/http/media.hpp>

namespace sluice::http {

void ServerConnection::on_data(std::string_view bytes) noexcept {
  settle_later();
  if (transport_.held_input().empty()) consume(bytes);
  if (reading_ == Reading::never) return;
  transport_.hold_input(bytes);
}

bool ServerConnection::wants_input() const noexcept {
  switch (reading_) {
    case Reading::head: return transport_.has_room();
    case Reading::body: return reader_ != nullptr ? !body_paused_ : writing_ == Writing::done;
    default: return false;
  }
}

void ServerConnection::consume(std::string_view& input) noexcept {
  while (wants_input()) {
    switch (parser_.next(input)) {
      case RequestParser::Step::need_more: return;
      case RequestParser::Step::head: begin_exchange(); break;
      case RequestParser::Step::body: deliver_body(parser_.body()); break;
      case RequestParser::Step::end: end_body(); break;
      case RequestParser::Step::refused: refuse(parser_.refusal()); break;
    }
  }
}

void ServerConnection::consume_held_input() noexcept {
  if (reader_ != nullptr && reading_ != Reading::body) {
    // This reader came to a body that is empty, or that has failed.
    if (body_failure_) {
      std::exchange(reader_, nullptr)->on_body_error(body_failure_->error());
    } else {
      std::exchange(reader_, nullptr)->on_body_end();
    }
    finish_exchange_if_done();
  }
  const std::string_view held = transport_.held_input();
  std::string_view rest = held;
  consume(rest);
  transport_.consume_input(held.size() - rest.size());
  // Paused reading would hide a client's departure for as long as an event stream lasts, so later requests are
  // given up.
  const bool behind_event_stream = writing_ == Writing::streaming && is_event_stream_ && reading_ == Reading::done;
  if (behind_event_stream && transport_.is_input_full()) stop_reading();
  if (reading_ == Reading::never) transport_.drop_input();
}

void ServerConnection::begin_exchange() noexcept {
  RequestHead& head = parser_.head();
  head.set_sender(peer_, transport_.socket().tls());
  const bool has_body = head.body_size != 0;
  reading_ = has_body ? Reading::body : Reading::done;
  writing_ = Writing::owed;
  if (!parser_.terms().keep_alive) ending_ = Ending::after_response;
  is_head_request_ = head.method == HttpMethod::HEAD;
  body_is_chunked_ = !head.body_size;
  body_left_ = head.body_size.value_or(most_to_skip);
  continue_owed_ = parser_.terms().expects_continue;
  departure_reported_ = false;
  has_served_ = true;
  timer_.restart_wait();
  host_.service().serve(*this, std::move(head));
  if (!has_body) parser_.reset();
}

void ServerConnection::read_body(BodyReader& reader) noexcept {
  reader_ = &reader;
  body_paused_ = false;
  if (std::exchange(continue_owed_, false) && writing_ == Writing::owed) {
    transport_.output().append("HTTP/1.1 100 Continue\r\n\r\n");
  }
  settle_later();
}

void ServerConnection::pause_body() noexcept {
  body_paused_ = true;
  timer_.restart_wait();
}

void ServerConnection::abandon_body() noexcept {
  reader_ = nullptr;
  finish_exchange_if_done();
  settle_later();
}

void ServerConnection::deliver_body(std::string_view bytes) noexcept {
  timer_.restart_wait();
  if (reader_ == nullptr && (body_left_ > most_to_skip || bytes.size() > body_left_)) return stop_reading();
  if (reader_ == nullptr || !body_is_chunked_) body_left_ -= bytes.size();
  if (reader_ != nullptr) reader_->on_body(bytes);
}

void ServerConnection::end_body() noexcept {
  parser_.reset();
  reading_ = Reading::done;
  if (reader_ != nullptr) std::exchange(reader_, nullptr)->on_body_end();
  finish_exchange_if_done();
}

void ServerConnection::refuse(Refusal refusal) noexcept {
  const bool in_body = reading_ == Reading::body;
  stop_reading();
  if (in_body) {
    body_failure_ = std::make_unique<Refusal>(refusal);
    return settle_later();
  }
  is_head_request_ = false;
  refusal.answer(*this);
}

void ServerConnection::stop_reading() noexcept {
  if (reading_ == Reading::body)
    body_failure_ = std::make_unique<Refusal>(Refusal{400, "the body is no longer being read"});
  reading_ = Reading::never;
  if (ending_ == Ending::keep_alive) ending_ = Ending::after_response;
}

void ServerConnection::act_on_end_of_input() noexcept {
  if (wants_input() && reading_ == Reading::body) {
    refuse(body_cut_short);
  } else if (wants_input()) {
    stop_reading();
  }
  if (responder_ != nullptr && !std::exchange(departure_reported_, true)) responder_->on_client_left();
}

}  // namespace sluice::http
