#pragma once

#include <sluice/data/detail/dialect.hpp>
#include <sluice/data/detail/request.hpp>
#include <sluice/data/detail/row.hpp>
#include <sluice/data/engine.hpp>
#include <sluice/data/settings.hpp>
#include <sluice/reactive/detail/stage.hpp>

#include <memory>
#include <string>

// What an engine implements.
//
// Each function that takes a Receiver is a Recipe::subscribe: it opens a Stage on the current worker before it returns,
// and keeps to stage.hpp, signalling on that worker under the Context that was current. The worker may be any kind: a
// loop, a thread inside `block()`, or an elastic one that changes threads between turns. Nothing here may block it.
// Work starts at subscription. Elements wait for demand, but the end of a stream does not.
// The layer keeps the Driver and the Transaction until their stages are destroyed.
//
// Errors are those of errors.hpp. No message has a password in it, and a write is never sent twice.
namespace sluice::data::detail {

class Session {
 public:
  virtual ~Session() = default;

  /// Runs the request and emits what its `expect` says.
  virtual void execute(Ref<const Request> request, Receiver& down) noexcept = 0;
};

/// One connection, from `begin` until `commit` or `rollback`. Every call is made on the worker that called `begin`,
/// but the object may be destroyed on any thread, once `rollback` has been called.
///
/// - `execute` is called only after `begin` has completed, and before `commit` or `rollback`.
/// - Any number of requests may be open at once. They start in the order of the calls, and a stream that has no demand
///   holds up no other.
/// - Cancelling a request does not harm the transaction: it is either skipped whole, or its results are thrown away.
/// - Once a request has failed, even one that was cancelled, later ones fail with TransactionError, and so does
///   `commit`, which rolls back.
/// - A stream that is still open at the end fails with TransactionError when it next needs the connection.
class Transaction : public Session {
 public:
  /// Takes a connection, waiting up to `acquire_timeout`, begins, and completes.
  virtual void begin(Receiver& down) noexcept = 0;
  /// Follows the requests already made, and completes once the commit is durable. Cancelling need not stop it.
  virtual void commit(Receiver& down) noexcept = 0;
  /// Stops what is running, undoes the rest and gives the connection back, all in the background, even if the worker
  /// shuts down next. The layer calls it exactly once, last, in whatever state: also after a failed or cancelled
  /// `begin`, and after `commit`, when it must let a commit that has been sent run its course.
  virtual void rollback() noexcept = 0;
};

/// Safe from any thread, and may be destroyed on any.
///
/// Its own `execute` commits each request by itself; completion means that the commit is durable. Cancelling stops the
/// statement in the engine, and the request then takes effect wholly or not at all. However many streams are stalled,
/// other requests, streams and transactions still get their turn.
class Driver : public Session {
 public:
  virtual const Dialect& dialect() const noexcept = 0;
  /// One that has not begun, and holds nothing yet.
  virtual std::shared_ptr<Transaction> transaction() = 0;
  /// Emits a Notification for each one sent to `channel`, which is a name as it is, not quoted.
  virtual void listen(const std::string& channel, Receiver& down) noexcept = 0;
  /// `in_use` and `waiting` both come back to 0 soon after the last subscription has ended.
  virtual PoolStatistics statistics() const = 0;
};

/// Picks the engine by the URL's scheme. Throws std::invalid_argument for settings that make no sense, without quoting
/// the URL, and ConnectionError for a file that cannot be opened. A server is not contacted until it is needed.
std::shared_ptr<Driver> open_driver(const DatabaseSettings& settings);

}  // namespace sluice::data::detail
