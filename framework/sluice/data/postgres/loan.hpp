#pragma once

#include <sluice/data/postgres/borrower.hpp>
#include <sluice/io/descriptor_watch.hpp>
#include <sluice/reactive/detail/worker.hpp>

namespace sluice::data::postgres {

/// A connection's stay on one loop. It does the reading and writing for one borrower after another, and outlives each
/// to put the connection back in order: the pool gets only ones that are idle and outside a transaction.
class Loan final : public Root {
 public:
  Loan(std::shared_ptr<Pool> pool, std::unique_ptr<Connection> connection, bool has_stream_place,
       Borrower& borrower) noexcept;

  /// Returns false, having told the borrower, if the loop cannot take the socket.
  bool begin() noexcept;
  /// The borrower has left.
  void end() noexcept;

  bool has_stream_place() const noexcept { return has_stream_place_; }
  bool is_in_transaction() const noexcept { return PQtransactionStatus(connection_->native()) != PQTRANS_IDLE; }

  /// See Exchange. What is deferred is dropped if the borrower leaves first.
  void defer(Ref<const Statement> statement) { connection_->exchange().defer(std::move(statement)); }
  /// The last request must have ended.
  void run(Ref<const Request> request, Delivery delivery) noexcept;
  /// Runs a user's statements in the open transaction, and then undoes whatever they set for the session.
  void run_script(const std::string& script) noexcept;

  /// Stops reading, so that the server stops sending once the socket is full.
  void pause() noexcept { is_paused_ = true; }
  void resume() noexcept;

  /// The running request is not to be stopped if the borrower leaves.
  void let_finish() noexcept { must_finish_ = true; }
  /// The session has state that the next borrower must not find, so it is to be closed at the end.
  void spoil() noexcept { is_spoiled_ = true; }

  void abandon() noexcept override;

 private:
  enum class State { lent, stopping, tidying, over };

  void read() noexcept;
  void catch_up() noexcept;
  void deliver() noexcept;
  void deliver_notifications() noexcept;
  void flush_and_watch() noexcept;
  void cancel_on_server() noexcept;
  void after_cancel() noexcept;
  void tidy() noexcept;
  void pass_on() noexcept;
  void lose(Error error) noexcept;
  void close() noexcept;
  void leave_loop() noexcept;

  const std::shared_ptr<Pool> pool_;
  std::unique_ptr<Connection> connection_;
  std::optional<io::DescriptorWatch> watch_;
  Borrower* borrower_;
  State state_ = State::lent;
  bool has_stream_place_;
  bool is_paused_ = false;
  bool must_finish_ = false;
  bool is_spoiled_ = false;
  bool has_lost_settings_ = false;
  /// While a request to cancel is on its way, this is how its thread finds the loan.
  std::shared_ptr<Loan*> cancelling_;
  Job catch_up_{callback<&Loan::catch_up>(this)};
  Timer cancel_due_{callback<&Loan::cancel_on_server>(this)};
  Timer give_up_{callback<&Loan::close>(this)};
};

}  // namespace sluice::data::postgres
