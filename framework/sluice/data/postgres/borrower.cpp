#include <sluice/data/postgres/borrower.hpp>

#include <sluice/data/errors.hpp>
#include <sluice/data/postgres/loan.hpp>

#include <algorithm>

namespace sluice::data::postgres {

void Borrower::acquire(Need need) noexcept { enqueue(need, now()); }

void Borrower::release() noexcept {
  if (ticket_) pool_->withdraw(*drop_ticket());
  if (loan_ != nullptr) std::exchange(loan_, nullptr)->end();
}

void Borrower::enqueue(Need need, Instant since) noexcept {
  ticket_ = make_ref<Ticket>();
  ticket_->need = need;
  ticket_->since = since;
  ticket_->loop = Worker::current().mailbox();
  ticket_->borrower = this;
  if (!pool_->enqueue(*ticket_)) set_alarm();
}

void Borrower::take_answer() noexcept {
  const Ref<Ticket> ticket = drop_ticket();
  if (loan_ != nullptr) return on_acquired();
  if (ticket->refusal) return on_end(std::move(ticket->refusal));
  if (!ticket->connection->is_quiet()) {
    ticket->connection.reset();
    pool_->note_closed(ticket->has_stream_place);
    return enqueue(ticket->need, ticket->since);
  }
  loan_ = new Loan(pool_, std::move(ticket->connection), ticket->has_stream_place, *this);
  if (loan_->begin()) on_acquired();
}

void Borrower::check_patience() noexcept {
  if (answer_.linked()) return;
  if (now() < after(ticket_->since, pool_->acquire_timeout())) {
    pool_->reconsider(*ticket_);
    return set_alarm();
  }
  const Error error = pool_->timeout_error(ticket_->need);
  release();
  on_end(error);
}

void Borrower::set_alarm() noexcept {
  Instant deadline = after(ticket_->since, pool_->acquire_timeout());
  if (ticket_->need == Need::stream_place_if_any) {
    // Less often as the wait grows, so that a long queue costs little.
    deadline = std::min(deadline, now() + std::max(Pool::stall_time, (now() - ticket_->since) / 4));
  }
  alarm_.start_at(deadline);
}

Ref<Ticket> Borrower::drop_ticket() noexcept {
  answer_.stop();
  alarm_.stop();
  ticket_->borrower = nullptr;
  return std::move(ticket_);
}

}  // namespace sluice::data::postgres
