#pragma once

#include <sluice/client/detail/dialler.hpp>

namespace sluice::detail {

class ConnectionPool;

/// A call that wants a connection. It gets one of the two answers, unless it stops waiting.
class PoolWaiter : public ListLink {
 public:
  /// It may start one call on the connection, before it returns.
  virtual void on_connection(http::ClientConnection& connection) noexcept = 0;
  virtual void on_no_connection(const NoConnection& failure) noexcept = 0;

 protected:
  ~PoolWaiter() = default;

  bool is_waiting() const noexcept { return linked(); }
  /// Whether one of the connections that are being opened will be its own. Requires `is_waiting`.
  bool is_being_dialled_for() const noexcept;
  /// A connection that was being opened for it still joins the pool.
  void stop_waiting() noexcept;

 private:
  friend class ConnectionPool;

  ConnectionPool* pool_ = nullptr;
};

/// One loop's connections to one origin. Calls are served in the order they came.
class ConnectionPool final : public Pooled {
 public:
  /// `on_unused` is called when it has neither connections nor waiters, and may retire it.
  ConnectionPool(DialPlan plan, const WebClientSettings& settings, Function<void()> on_unused);
  /// Closes its connections, which fails their calls.
  ~ConnectionPool() override;

  /// Answers at once if a connection is free.
  void acquire(PoolWaiter& waiter) noexcept;
  /// For when one has turned out to be dead, since the others are no newer.
  void close_idle_connections() noexcept;

 private:
  friend class PoolWaiter;
  class Slot;

  void lend(PoolWaiter& waiter) noexcept;
  PoolWaiter& next_waiter() noexcept;
  void serve_later() noexcept;
  void serve() noexcept;
  void file(Slot& slot) noexcept;
  void on_dial_failed(const NoConnection& failure) noexcept;

  const DialPlan plan_;
  const std::size_t max_connections_;
  const Duration idle_timeout_;
  const Function<void()> on_unused_;
  /// Those with capacity, the last used first, so that the ones that are not needed grow idle and close.
  List<Slot> available_;
  /// Those that are full or still being opened.
  List<Slot> unavailable_;
  /// Empty outside `file`.
  List<Slot> reordering_;
  List<PoolWaiter> waiters_;
  std::size_t slots_ = 0;
  std::size_t dialling_ = 0;
  /// Open connections that do not yet know their capacity.
  std::size_t greeting_ = 0;
  std::size_t waiting_ = 0;
  /// While this holds, all waiters share one attempt to connect.
  bool expects_multiplexing_;
  Job serving_{callback<&ConnectionPool::serve>(this)};
};

}  // namespace sluice::detail
