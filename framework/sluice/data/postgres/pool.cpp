#include <sluice/data/postgres/pool.hpp>

#include <sluice/data/errors.hpp>
#include <sluice/data/postgres/borrower.hpp>
#include <sluice/data/postgres/threads.hpp>
#include <sluice/reactive/logging.hpp>

#include <algorithm>
#include <thread>

namespace sluice::data::postgres {
namespace {

/// Moving a connection to another loop takes system calls, so a waiter on its own loop may overtake by this much.
constexpr Duration local_advantage = std::chrono::milliseconds(1);
constexpr Duration pause_after_failure = std::chrono::milliseconds(100);

void wake(Ticket& ticket) {
  if (ticket.loop->is_current()) return ticket.borrower->wake();
  ticket.loop->post([ticket = Ref<Ticket>::share(&ticket)] {
    if (ticket->borrower != nullptr) ticket->borrower->wake();
  });
}

}  // namespace

Pool::Pool(const DatabaseSettings& settings)
    : endpoint_(Endpoint::parse(settings)),
      limit_(settings.max_connections),
      acquire_timeout_(settings.acquire_timeout) {}

bool Pool::enqueue(Ticket& ticket) {
  const std::lock_guard lock(mutex_);
  add(ticket);
  serve();
  return !ticket.linked();
}

void Pool::reconsider(Ticket& ticket) {
  const std::lock_guard lock(mutex_);
  if (!ticket.linked() || !ticket.waits_for_place || waits_for_place(ticket)) return;
  remove(ticket);
  add(ticket);
  serve();
}

void Pool::withdraw(Ticket& ticket) noexcept {
  const std::lock_guard lock(mutex_);
  if (ticket.linked()) return remove(ticket);
  if (!ticket.connection) return;
  if (ticket.has_stream_place) --streams_;
  idle_.push_back(std::move(ticket.connection));
  serve();
}

Ticket* Pool::pass_on_here(bool had_stream_place) noexcept {
  const std::lock_guard lock(mutex_);
  if (had_stream_place) --streams_;
  const List<Ticket>& queue = next_queue().tickets;
  for (Ticket* ticket = queue.front(); ticket != nullptr; ticket = queue.after(*ticket)) {
    if (ticket->since - queue.front()->since > local_advantage) break;
    if (!ticket->loop->is_current()) continue;
    admit(*ticket);
    serve();
    return ticket;
  }
  return nullptr;
}

void Pool::give_back(std::unique_ptr<Connection> connection) noexcept {
  const std::lock_guard lock(mutex_);
  idle_.push_back(std::move(connection));
  serve();
}

void Pool::note_closed(bool had_stream_place) noexcept {
  const std::lock_guard lock(mutex_);
  --open_;
  if (had_stream_place) --streams_;
  serve();
}

Error Pool::timeout_error(Need need) const {
  const std::lock_guard lock(mutex_);
  const std::string message = "no connection to " + endpoint_.describe() + " came free within " +
                              std::to_string(std::chrono::ceil<std::chrono::milliseconds>(acquire_timeout_).count()) +
                              " ms; ";
  if (!failure_.empty()) return TimeoutError(message + failure_);
  if (opening_ > 0) return TimeoutError(message + "it has not answered yet");
  if (need != Need::connection && free_stream_places() == 0) {
    return TimeoutError(message + "other streams hold all but the last, which is kept for short work");
  }
  return TimeoutError(message + "all " + std::to_string(limit_) + " of max_connections are in use");
}

PoolStatistics Pool::statistics() const {
  const std::lock_guard lock(mutex_);
  return {.open = open_, .in_use = open_ - idle_.size(), .waiting = for_any_.size + for_place_.size};
}

bool Pool::waits_for_place(const Ticket& ticket) const noexcept {
  if (ticket.need != Need::stream_place_if_any) return ticket.need == Need::stream_place;
  return free_stream_places() > 0 || std::chrono::steady_clock::now() - place_last_given_ < stall_time;
}

void Pool::add(Ticket& ticket) noexcept {
  ticket.waits_for_place = waits_for_place(ticket);
  Queue& queue = ticket.waits_for_place ? for_place_ : for_any_;
  queue.tickets.push_back(ticket);
  ++queue.size;
}

void Pool::remove(Ticket& ticket) noexcept {
  ticket.unlink();
  --(ticket.waits_for_place ? for_place_ : for_any_).size;
}

void Pool::admit(Ticket& ticket) noexcept {
  remove(ticket);
  ticket.has_stream_place = ticket.need != Need::connection && free_stream_places() > 0;
  if (!ticket.has_stream_place) return;
  ++streams_;
  place_last_given_ = std::chrono::steady_clock::now();
}

Pool::Queue& Pool::next_queue() noexcept {
  if (for_place_.size == 0 || free_stream_places() == 0) return for_any_;
  const bool stream_is_first =
      for_any_.size == 0 || for_place_.tickets.front()->since < for_any_.tickets.front()->since;
  return stream_is_first ? for_place_ : for_any_;
}

void Pool::serve() noexcept {
  while (!idle_.empty()) {
    Ticket* ticket = next_queue().tickets.front();
    if (ticket == nullptr) return;
    admit(*ticket);
    // The one that was used last has the statements that are wanted now.
    ticket->connection = std::move(idle_.back());
    idle_.pop_back();
    wake(*ticket);
  }
  std::size_t wanted = std::min(for_any_.size + std::min(for_place_.size, free_stream_places()), limit_ - open_);
  // One attempt at a time finds out whether the server is there.
  if (open_ == 0 || !failure_.empty()) wanted = std::min<std::size_t>(wanted, 1);
  while (opening_ < wanted && run_blocking([self = shared_from_this()] { self->open_one(); })) ++opening_;
}

void Pool::refuse(const Error& error, Instant arrived_by) noexcept {
  for (Queue* queue : {&for_any_, &for_place_}) {
    for (Ticket* next = queue->tickets.front(); next != nullptr;) {
      Ticket& ticket = *std::exchange(next, queue->tickets.after(*next));
      if (ticket.since > arrived_by) continue;
      remove(ticket);
      ticket.refusal = error;
      wake(ticket);
    }
  }
}

void Pool::open_one() noexcept {
  const Instant attempted_at = std::chrono::steady_clock::now();
  std::unique_ptr<Connection> connection;
  std::optional<Error> error;
  try {
    connection = std::make_unique<Connection>(endpoint_);
  } catch (const std::exception& failure) {
    error = ConnectionError(failure.what());
  }
  if (error) {
    note_failure(*error, attempted_at);
    std::this_thread::sleep_for(pause_after_failure);
  }
  std::unique_lock lock(mutex_);
  --opening_;
  const bool has_recovered = connection && !std::exchange(failure_, {}).empty();
  if (connection) {
    ++open_;
    idle_.push_back(std::move(connection));
  }
  serve();
  lock.unlock();
  if (has_recovered) logging::info("connected to " + endpoint_.describe());
}

void Pool::note_failure(const Error& error, Instant attempted_at) {
  std::unique_lock lock(mutex_);
  const bool is_news = std::exchange(failure_, error.what()) != error.what();
  lock.unlock();
  if (is_news) logging::warning(error.what());
  lock.lock();
  // A server that has no room for more still serves the waiters through the connections that it has given.
  if (open_ == 0) refuse(error, attempted_at);
}

}  // namespace sluice::data::postgres
