#pragma once

#include <sluice/client/detail/connection_pool.hpp>
#include <sluice/client/detail/prepared_call.hpp>
#include <sluice/client/detail/response_inbox.hpp>
#include <sluice/client/detail/upload.hpp>

namespace sluice::detail {

/// One subscription's call, on a loop: from the wait for a connection, through any resend and redirects, to the end
/// of the body. Once it has ended it holds nothing of the loop's, and may be freed on any thread.
class ClientCall final : public Counted,
                         private PoolWaiter,
                         private http::Caller,
                         private Upload::Listener,
                         private ResponseInbox::Supplier {
 public:
  /// Gets one of the two, unless the call is cancelled first.
  class Listener {
   public:
    virtual void on_response(ClientResponse response) noexcept = 0;
    virtual void on_no_response(Error error) noexcept = 0;

   protected:
    ~Listener() = default;
  };

  ClientCall(Ref<const PreparedCall> prepared, ClientCall::Listener& listener) noexcept
      : prepared_(std::move(prepared)), listener_(&listener) {}

  void begin() noexcept;
  /// Does nothing once it has ended.
  void cancel() noexcept override;

  /// What was last sent. It does not change once there is a response.
  const PreparedCall& prepared() const noexcept { return *prepared_; }
  /// Whether only the connection's close marks the end of the response.
  bool ends_at_close() const noexcept { return ends_at_close_; }
  ResponseInbox& inbox() noexcept { return inbox_; }

 private:
  void on_connection(http::ClientConnection& connection) noexcept override;
  void on_no_connection(const NoConnection& failure) noexcept override;

  void on_room() noexcept override;
  void on_head(int status, HttpHeaders&& headers) noexcept override;
  void on_body(std::string_view bytes) noexcept override;
  void on_end() noexcept override;
  void on_failure(const http::CallFailure& failure) noexcept override;

  void on_awaiting_server() noexcept override { expect_progress(); }
  void on_upload_failed(Error error) noexcept override { fail(std::move(error)); }
  void on_drained() noexcept override;

  void acquire(bool after_dead_connection) noexcept;
  bool may_resend(const http::CallFailure& failure) const noexcept;
  /// Starts the response time-out afresh.
  void expect_progress() noexcept;
  /// The same once the turn is over, by when a small response has ended and needs no clock.
  void note_progress() noexcept { progressed_.schedule_at_end_of_turn(); }
  void on_timer() noexcept;
  /// Lets go of the pool, the connection, the request's body and the timer.
  void withdraw() noexcept;
  void fail(Error error) noexcept;
  std::string explain(std::string_view problem) const;

  Ref<const PreparedCall> prepared_;
  ClientCall::Listener* listener_;
  const Context context_ = Context::current();
  http::ClientExchange* exchange_ = nullptr;
  Upload* upload_ = nullptr;
  ResponseInbox inbox_{*this};
  Instant silence_deadline_;
  /// Left alone while the deadline only moves later.
  Timer timer_{callback<&ClientCall::on_timer>(this)};
  Job progressed_{callback<&ClientCall::expect_progress>(this)};
  int resends_ = 0;
  bool is_past_pool_timeout_ = false;
  bool may_be_quiet_ = false;
  bool ends_at_close_ = false;
};

}  // namespace sluice::detail
