#include <sluice/client/detail/client_call.hpp>

#include <sluice/client/detail/loop_pools.hpp>
#include <sluice/client/detail/received_response.hpp>
#include <sluice/client/detail/redirect.hpp>
#include <sluice/client/detail/wire_head.hpp>
#include <sluice/client/errors.hpp>
#include <sluice/reactive/detail/dispatch.hpp>
#include <sluice/reactive/detail/worker.hpp>

namespace sluice::detail {

using FailureKind = WebClientRequestException::Kind;

void ClientCall::begin() noexcept { acquire(false); }

void ClientCall::cancel() noexcept {
  listener_ = nullptr;
  withdraw();
}

void ClientCall::acquire(bool after_dead_connection) noexcept {
  try {
    ConnectionPool& pool = pool_for(*prepared_->client, prepared_->request.url(), prepared_->has_left_origin);
    if (after_dead_connection) pool.close_idle_connections();
    pool.acquire(*this);
    is_past_pool_timeout_ = false;
    if (is_waiting()) timer_.start(prepared_->client->settings.pool_timeout);
  } catch (...) {
    fail(Error::current());
  }
}

void ClientCall::on_connection(http::ClientConnection& connection) noexcept {
  const ContextScope scope(context_);
  const ClientRequest& request = prepared_->request;
  try {
    const WireHead wire(request, prepared_->client->settings.gzip);
    Upload::Listener& self = *this;
    if (wire.head().body_size != 0U) upload_ = new Upload(request, wire.head().body_size, self);
    exchange_ = &connection.start(wire.head(), *this);
  } catch (...) {
    return fail(Error::current());
  }
  timer_.stop();
  expect_progress();
  if (upload_ != nullptr) upload_->begin(*exchange_);
}

void ClientCall::on_no_connection(const NoConnection& failure) noexcept {
  const std::string message = explain(failure.reason);
  switch (failure.kind) {
    case NoConnection::Kind::unreachable: return fail(WebClientRequestException(FailureKind::connect, message));
    case NoConnection::Kind::tls: return fail(WebClientRequestException(FailureKind::tls, message));
    case NoConnection::Kind::timed_out: return fail(TimeoutError(message));
    case NoConnection::Kind::shutting_down: return fail(RejectedError(message));
  }
}

void ClientCall::on_room() noexcept {
  const ContextScope scope(context_);
  expect_progress();
  if (upload_ != nullptr) upload_->on_room();
}

void ClientCall::on_head(int status, HttpHeaders&& headers) noexcept {
  const Dispatch dispatch(context_);
  Ref<const PreparedCall> redirected;
  try {
    redirected = follow_redirect(*prepared_, status, headers.view());
  } catch (const std::exception& refusal) {
    const std::string problem = std::string("a redirect cannot be followed: ") + refusal.what();
    return fail(WebClientRequestException(FailureKind::redirect, explain(problem)));
  }
  if (redirected) {
    withdraw();
    prepared_ = std::move(redirected);
    resends_ = 0;
    if (listener_ != nullptr) acquire(false);
    return;
  }
  ends_at_close_ = exchange_->ends_at_close();
  auto response = make_ref<ReceivedResponse>(Ref<ClientCall>::share(this), status, std::move(headers));
  may_be_quiet_ = response->is_event_stream;
  note_progress();
  std::exchange(listener_, nullptr)->on_response(ClientResponse(std::move(response)));
}

void ClientCall::on_body(std::string_view bytes) noexcept {
  inbox_.put(bytes);
  if (exchange_ == nullptr) return;
  if (inbox_.is_full()) exchange_->pause_response();
  const ContextScope scope(context_);
  if (!may_be_quiet_) note_progress();
}

void ClientCall::on_drained() noexcept {
  if (exchange_ == nullptr) return;
  exchange_->resume_response();
  const ContextScope scope(context_);
  expect_progress();
}

void ClientCall::on_end() noexcept {
  exchange_ = nullptr;
  withdraw();
  inbox_.end(std::nullopt);
}

void ClientCall::on_failure(const http::CallFailure& failure) noexcept {
  exchange_ = nullptr;
  if (!may_resend(failure)) {
    const FailureKind kind = failure.is_tls_refusal ? FailureKind::tls : FailureKind::broken;
    return fail(WebClientRequestException(kind, explain(failure.reason)));
  }
  const ContextScope scope(context_);
  ++resends_;
  withdraw();
  acquire(true);
}

bool ClientCall::may_resend(const http::CallFailure& failure) const noexcept {
  using Resend = http::CallFailure::Resend;
  const ClientRequest& request = prepared_->request;
  // A second subscription to a streamed body need not give what the first one did.
  if (listener_ == nullptr || !request.body()) return false;
  const bool is_idempotent = request.method() != HttpMethod::POST && request.method() != HttpMethod::PATCH;
  // A server that retires its HTTP/2 connections under load may turn one call away several times.
  constexpr int most_safe_resends = 10;
  if (failure.resend == Resend::safe) return resends_ < most_safe_resends;
  return failure.resend == Resend::if_idempotent && is_idempotent && resends_ == 0;
}

void ClientCall::expect_progress() noexcept {
  if (may_be_quiet_) return timer_.stop();
  silence_deadline_ = after(now(), prepared_->request.response_timeout());
  if (!timer_.running()) timer_.start_at(silence_deadline_);
}

void ClientCall::on_timer() noexcept {
  if (is_waiting()) {
    const WebClientSettings& settings = prepared_->client->settings;
    // Only once, since calls that share attempts to connect would otherwise wait out one for each call ahead.
    if (std::exchange(is_past_pool_timeout_, true)) return fail(TimeoutError(explain("no connection opened in time")));
    if (is_being_dialled_for()) return timer_.start(settings.connect_timeout);
    return fail(TimeoutError(explain("none of the pool's " + std::to_string(settings.max_connections) +
                                     " connections came free within " + in_milliseconds(settings.pool_timeout))));
  }
  if (progressed_.linked()) return;
  // It is this side that is slow. The wait starts again when that ends.
  if (inbox_.is_full() || (upload_ != nullptr && upload_->awaits_source())) return;
  if (now() < silence_deadline_) return timer_.start_at(silence_deadline_);
  fail(TimeoutError(explain("the server was silent for " + in_milliseconds(prepared_->request.response_timeout()))));
}

void ClientCall::withdraw() noexcept {
  stop_waiting();
  timer_.stop();
  progressed_.stop();
  if (exchange_ != nullptr) std::exchange(exchange_, nullptr)->cancel();
  if (Upload* upload = std::exchange(upload_, nullptr)) {
    const ContextScope scope(context_);
    upload->stop();
    Worker::current().retire(upload);
  }
}

void ClientCall::fail(Error error) noexcept {
  const Dispatch dispatch(context_);
  withdraw();
  if (listener_ == nullptr) return inbox_.end(std::move(error));
  std::exchange(listener_, nullptr)->on_no_response(std::move(error));
}

std::string ClientCall::explain(std::string_view problem) const {
  return prepared_->request.describe().append(": ").append(problem);
}

}  // namespace sluice::detail
