#pragma once

#include <sluice/data/engine.hpp>
#include <sluice/data/postgres/connection.hpp>
#include <sluice/reactive/detail/list.hpp>
#include <sluice/reactive/detail/mailbox.hpp>

#include <mutex>

namespace sluice::data::postgres {

class Borrower;

enum class Need {
  /// For work whose length does not depend on a subscriber's demand, and for transactions.
  connection,
  /// One that may be held for ever. There is one fewer of these places than there are connections.
  stream_place,
  /// The same, but any connection will do while no stream is giving up its place.
  stream_place_if_any,
};

/// A place in the pool's queue.
struct Ticket final : Counted, ListLink {
  Need need = Need::connection;
  Instant since;
  std::shared_ptr<Mailbox> loop;
  /// Touched only on `loop`. Null once it has left.
  Borrower* borrower = nullptr;

  // The pool writes these under its lock, and never after it has woken the borrower.
  bool waits_for_place = false;
  std::unique_ptr<Connection> connection;
  bool has_stream_place = false;
  std::optional<Error> refusal;
};

/// A database's connections, for all loops. An idle one belongs to no loop, so a busy or stuck loop keeps none from
/// the others, and those who wait are served in order of arrival. Safe from any thread.
class Pool : public std::enable_shared_from_this<Pool> {
 public:
  /// With every stream place held and none given out for this long, the streams are taken to be stalled.
  static constexpr Duration stall_time = std::chrono::milliseconds(50);

  explicit Pool(const DatabaseSettings& settings);

  // For the ticket's loop.

  /// The borrower is woken when the ticket has a connection or a refusal. Returns whether that has happened already.
  bool enqueue(Ticket& ticket);
  /// Lets a `stream_place_if_any` wait for any connection, if the streams have stalled since it came.
  void reconsider(Ticket& ticket);
  /// Takes back whatever the ticket was given.
  void withdraw(Ticket& ticket) noexcept;

  // For whoever has finished with a connection.

  /// Gives it to the ticket whose turn it is, if that is on the current loop. If not, `give_back` must follow.
  Ticket* pass_on_here(bool had_stream_place) noexcept;
  void give_back(std::unique_ptr<Connection> connection) noexcept;
  /// It has been closed.
  void note_closed(bool had_stream_place) noexcept;

  Duration acquire_timeout() const noexcept { return acquire_timeout_; }
  Error timeout_error(Need need) const;
  PoolStatistics statistics() const;

 private:
  struct Queue {
    List<Ticket> tickets;
    std::size_t size = 0;
  };

  // These require the lock.
  std::size_t free_stream_places() const noexcept { return limit_ - 1 - streams_; }
  bool waits_for_place(const Ticket& ticket) const noexcept;
  void add(Ticket& ticket) noexcept;
  void remove(Ticket& ticket) noexcept;
  void admit(Ticket& ticket) noexcept;
  Queue& next_queue() noexcept;
  void serve() noexcept;
  void refuse(const Error& error, Instant arrived_by) noexcept;

  void open_one() noexcept;
  void note_failure(const Error& error, Instant attempted_at);

  const Endpoint endpoint_;
  const std::size_t limit_;
  const Duration acquire_timeout_;

  /// Mailboxes' locks are taken under this one.
  mutable std::mutex mutex_;
  std::vector<std::unique_ptr<Connection>> idle_;
  Queue for_any_;
  Queue for_place_;
  std::size_t open_ = 0;
  std::size_t opening_ = 0;
  std::size_t streams_ = 0;
  Instant place_last_given_;
  /// Why the last attempt to connect failed, until one succeeds.
  std::string failure_;
};

}  // namespace sluice::data::postgres
