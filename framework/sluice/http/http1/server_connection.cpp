#include <sluice/http/http1/server_connection.hpp>

#include <sluice/reactive/detail/worker.hpp>

namespace sluice::http {

ServerConnection::ServerConnection(io::Socket&& socket, const io::Address& peer, ConnectionHost& host)
    : host_(host), transport_(std::move(socket), *this), parser_(host.limits()), peer_(peer) {
  settle_later();
}

void ServerConnection::shut_down() noexcept {
  shutting_down_ = true;
  if (ending_ == Ending::keep_alive) ending_ = Ending::after_response;
  if (reading_ == Reading::head) stop_reading();
  finish_exchange_if_done();
  if (responder_ != nullptr) responder_->on_shutdown();
  settle_later();
}

void ServerConnection::cut_off() noexcept {
  transport_.socket().reset();
  close();
}

void ServerConnection::on_end_of_input() noexcept {
  input_ended_ = true;
  settle_later();
}

void ServerConnection::on_written() noexcept {
  transport_.unblock();
  timer_.restart_output();
  settle_later();
}

void ServerConnection::schedule_settling() noexcept { settle_at_end_of_turn(settling_); }

void ServerConnection::settle() noexcept {
  consume_held_input();
  if (input_ended_) act_on_end_of_input();

  if (chunks_.is_open()) chunks_.close(transport_.output());
  const bool had_room = transport_.has_room();
  const bool sent = transport_.flush();
  if (!transport_.socket().is_open()) return close();
  const Instant now = detail::now();
  if (sent) last_sent_ = now;

  const bool resumes = transport_.has_room() && (room_awaited_ || !had_room);
  if (resumes) {
    // Pipelined requests may be waiting too.
    if (std::exchange(room_awaited_, false) && responder_ != nullptr) responder_->on_room();
    if (writing_ == Writing::idle) settle_later();
  }
  transport_.release_output();

  end_if_finished();
  if (ending_ != Ending::closed) timer_.update(waiting_for(), transport_.is_blocked(), now, host_.limits());
}

void ServerConnection::end_if_finished() noexcept {
  const bool responding = writing_ == Writing::owed || writing_ == Writing::streaming;
  if (reading_ != Reading::never || responding || reader_ != nullptr) return;
  // A stopping server does not wait for a client to take the rest of a response that is broken anyway.
  const bool gives_up = shutting_down_ && aborted_;
  if (transport_.unsent() > 0 && !gives_up) return;
  if (ending_ == Ending::reset) return cut_off();
  const bool idle_at_shutdown =
      shutting_down_ && writing_ == Writing::idle && transport_.socket().unacknowledged() == 0;
  if (input_ended_ || gives_up || idle_at_shutdown) return close();
  if (std::exchange(ending_, Ending::lingering) != Ending::lingering) transport_.socket().end_output();
}

ConnectionTimer::Wait ServerConnection::waiting_for() const noexcept {
  using Wait = ConnectionTimer::Wait;
  if (ending_ == Ending::lingering) return Wait::close;
  if (!wants_input()) return Wait::nothing;
  if (reading_ == Reading::body) return Wait::body;
  if (transport_.is_blocked()) return Wait::nothing;
  if (!parser_.is_between_requests()) return Wait::head;
  return has_served_ ? Wait::next_request : Wait::first_byte;
}

void ServerConnection::on_timer() noexcept {
  using Wait = ConnectionTimer::Wait;
  const ConnectionTimer::Expiry expiry = timer_.check(transport_.socket(), host_.limits());
  if (expiry == ConnectionTimer::Expiry::output) return cut_off();
  if (expiry == ConnectionTimer::Expiry::input) {
    switch (waiting_for()) {
      case Wait::head: refuse({408, "the request's headers did not arrive in time"}); break;
      case Wait::body: refuse(body_stalled); break;
      case Wait::nothing: break;
      default: return close();
    }
  }
  settle_later();
}

void ServerConnection::close() noexcept {
  if (std::exchange(ending_, Ending::closed) == Ending::closed) return;
  transport_.socket().close();
  reading_ = Reading::never;
  if (Responder* responder = std::exchange(responder_, nullptr)) responder->on_lost();
  if (BodyReader* reader = std::exchange(reader_, nullptr)) {
    reader->on_body_error(body_cut_short.error());
  }
  timer_.stop();
  settling_.stop();
  unlink();
  detail::Worker::current().retire(this);
  host_.on_connection_closed();
}

}  // namespace sluice::http
