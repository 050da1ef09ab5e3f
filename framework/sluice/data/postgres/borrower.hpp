#pragma once

#include <sluice/data/postgres/pool.hpp>
#include <sluice/reactive/detail/timer.hpp>

namespace sluice::data::postgres {

class Loan;

/// Base of whatever uses one of the pool's connections on the current loop. No call into it leads straight to one of
/// its callbacks.
class Borrower {
 public:
  explicit Borrower(std::shared_ptr<Pool> pool) noexcept : pool_(std::move(pool)) {}
  Borrower(const Borrower&) = delete;
  Borrower& operator=(const Borrower&) = delete;

  /// For the pool: the ticket has an answer.
  void wake() noexcept { answer_.schedule_at_end_of_turn(); }

 protected:
  ~Borrower() { release(); }

  /// Leads to `on_acquired`, no sooner than the end of this turn, or else to `on_end` with an error.
  void acquire(Need need) noexcept;
  /// In any state. What is running is stopped and rolled back in the background, and no callback follows.
  void release() noexcept;

  /// From `on_acquired` until `release`, or an `on_end` that reports the loss of the connection.
  Loan* loan() const noexcept { return loan_; }
  const std::shared_ptr<Pool>& pool() const noexcept { return pool_; }

  virtual void on_acquired() noexcept = 0;
  virtual void on_reply(const Reply& reply) noexcept = 0;
  /// All that the server has sent so far has been passed on.
  virtual void on_caught_up() noexcept {}
  virtual void on_notification(const PGnotify& /*notification*/) noexcept {}
  /// The request has ended, or there is no connection to be had, or it has been lost.
  virtual void on_end(std::optional<Error> error) noexcept = 0;

 private:
  friend class Loan;

  void enqueue(Need need, Instant since) noexcept;
  void take_answer() noexcept;
  void check_patience() noexcept;
  void set_alarm() noexcept;
  Ref<Ticket> drop_ticket() noexcept;

  const std::shared_ptr<Pool> pool_;
  Ref<Ticket> ticket_;
  Loan* loan_ = nullptr;
  Job answer_{callback<&Borrower::take_answer>(this)};
  Timer alarm_{callback<&Borrower::check_patience>(this)};
};

}  // namespace sluice::data::postgres
