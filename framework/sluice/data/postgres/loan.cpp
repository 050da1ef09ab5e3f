#include <sluice/data/postgres/loan.hpp>

#include <sluice/data/detail/ascii.hpp>
#include <sluice/data/postgres/failure.hpp>

namespace sluice::data::postgres {
namespace {

/// Cancelling costs the server a process, and most statements end sooner by themselves.
constexpr Duration grace_before_cancel = std::chrono::milliseconds(3);
/// The server ignores a request that comes before the statement has begun.
constexpr Duration time_between_cancels = std::chrono::milliseconds(100);
constexpr Duration longest_clean_up = std::chrono::seconds(10);

}  // namespace

Loan::Loan(std::shared_ptr<Pool> pool, std::unique_ptr<Connection> connection, bool has_stream_place,
           Borrower& borrower) noexcept
    : pool_(std::move(pool)),
      connection_(std::move(connection)),
      borrower_(&borrower),
      has_stream_place_(has_stream_place) {}

bool Loan::begin() noexcept try {
  watch_.emplace(connection_->socket(), callback<&Loan::read>(this));
  watch_->wait_for(io::DescriptorWatch::Interest::reading);
  return true;
} catch (const std::exception& failure) {
  lose(ConnectionError(failure.what()));
  return false;
}

void Loan::end() noexcept {
  borrower_ = nullptr;
  if (is_spoiled_) return close();
  state_ = State::stopping;
  resume();
  if (!connection_->exchange().is_busy()) return tidy();
  if (must_finish_) return;
  connection_->exchange().abort();
  cancel_due_.start(grace_before_cancel);
  give_up_.start(longest_clean_up);
}

void Loan::run(Ref<const Request> request, Delivery delivery) noexcept {
  has_lost_settings_ |= is_any_of(request->commands.front().statement->verb, {"reset", "discard"});
  connection_->exchange().start(std::move(request), delivery);
  flush_and_watch();
}

void Loan::run_script(const std::string& script) noexcept {
  // A rollback undoes both the script's settings and these.
  std::string sql = script + "\n;RESET SESSION AUTHORIZATION; RESET ROLE; RESET ALL; " + connection_->settings();
  run(request_for({make_ref<Statement>(std::move(sql), "")}, Expect::script), Delivery::whole);
}

void Loan::resume() noexcept {
  if (std::exchange(is_paused_, false)) catch_up_.schedule();
}

void Loan::abandon() noexcept { lose(ConnectionLost("the loop that had this connection to PostgreSQL has shut down")); }

void Loan::read() noexcept {
  PGconn* const native = connection_->native();
  if (!is_paused_ && PQconsumeInput(native) == 0) {
    const Error error = ConnectionLost("lost PostgreSQL: " + last_message(native));
    // Replies that came before the end still count, and one of them may give the reason.
    deliver();
    if (state_ != State::over) lose(error);
    return;
  }
  deliver();
}

void Loan::catch_up() noexcept {
  // Reading while replies are waiting would pile them up in libpq, whatever the demand.
  const bool must_read = connection_->has_decrypted_input() && !connection_->exchange().has_news();
  must_read ? read() : deliver();
}

void Loan::deliver() noexcept {
  using Event = Exchange::Event;
  while (state_ != State::over && !is_paused_ && connection_->exchange().is_busy()) {
    Exchange& exchange = connection_->exchange();
    const Event event = exchange.next();
    if (event == Event::broken) return lose(*exchange.take_error());
    if (event == Event::reply) {
      if (borrower_ != nullptr) borrower_->on_reply(exchange.reply());
    } else if (event == Event::needs_input) {
      if (borrower_ != nullptr) borrower_->on_caught_up();
      break;
    } else if (std::optional<Error> error = exchange.take_error(); borrower_ != nullptr) {
      borrower_->on_end(std::move(error));
    } else if (state_ == State::stopping) {
      tidy();
    } else {
      error ? close() : pass_on();
    }
  }
  deliver_notifications();
  if (state_ != State::over) flush_and_watch();
}

void Loan::deliver_notifications() noexcept {
  while (state_ != State::over && !is_paused_) {
    const Owned<PGnotify, PQfreemem> notification(PQnotifies(connection_->native()));
    if (!notification) return;
    if (borrower_ != nullptr) borrower_->on_notification(*notification);
  }
}

// A failure to write shows as one to read.
void Loan::flush_and_watch() noexcept {
  using Interest = io::DescriptorWatch::Interest;
  if (is_paused_) return watch_->wait_for(Interest::nothing);
  watch_->wait_for(PQflush(connection_->native()) == 1 ? Interest::reading_or_writing : Interest::reading);
  // While libpq waits to write it also reads, and the socket would not tell of that input again.
  if (connection_->exchange().has_news() || connection_->has_decrypted_input()) catch_up_.schedule();
}

void Loan::cancel_on_server() noexcept {
  // Until the server has heard, reading would only let it make more rows.
  pause();
  cancelling_ = std::make_shared<Loan*>(this);
  connection_->cancel([loop = Worker::current().mailbox(), self = cancelling_] {
    loop->post([self] {
      if (*self != nullptr) (*self)->after_cancel();
    });
  });
}

void Loan::after_cancel() noexcept {
  cancelling_.reset();
  cancel_due_.start(time_between_cancels);
  resume();
}

void Loan::tidy() noexcept {
  cancel_due_.stop();
  Exchange& exchange = connection_->exchange();
  exchange.drop_deferred();
  std::string sql = exchange.statements().take_surplus();
  if (is_in_transaction()) sql.insert(0, "rollback;");
  if (std::exchange(has_lost_settings_, false)) sql += connection_->settings();
  if (sql.empty()) return pass_on();
  state_ = State::tidying;
  give_up_.start(longest_clean_up);
  run(request_for({own_statement(std::move(sql))}, Expect::script), Delivery::whole);
}

void Loan::pass_on() noexcept {
  if (PQstatus(connection_->native()) != CONNECTION_OK) return close();
  give_up_.stop();
  must_finish_ = false;
  if (const Ticket* next = pool_->pass_on_here(has_stream_place_)) {
    state_ = State::lent;
    has_stream_place_ = next->has_stream_place;
    borrower_ = next->borrower;
    borrower_->loan_ = this;
    return borrower_->wake();
  }
  while (Owned<PGnotify, PQfreemem>(PQnotifies(connection_->native()))) {
  }
  leave_loop();
  pool_->give_back(std::move(connection_));
}

void Loan::lose(Error error) noexcept {
  Borrower* const borrower = std::exchange(borrower_, nullptr);
  close();
  if (borrower == nullptr) return;
  borrower->loan_ = nullptr;
  borrower->release();
  borrower->on_end(std::move(error));
}

void Loan::close() noexcept {
  // A server notices that the socket has closed only when it next uses it.
  const bool is_running = connection_->exchange().is_busy() && PQstatus(connection_->native()) == CONNECTION_OK;
  if (is_running && !must_finish_) connection_->cancel({});
  leave_loop();
  connection_.reset();
  pool_->note_closed(has_stream_place_);
}

void Loan::leave_loop() noexcept {
  state_ = State::over;
  if (cancelling_) *cancelling_ = nullptr;
  catch_up_.stop();
  cancel_due_.stop();
  give_up_.stop();
  watch_.reset();
  retire();
}

}  // namespace sluice::data::postgres
