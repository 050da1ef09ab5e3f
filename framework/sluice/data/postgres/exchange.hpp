#pragma once

#include <sluice/data/postgres/parameters.hpp>
#include <sluice/data/postgres/statement_cache.hpp>
#include <sluice/reactive/error.hpp>

#include <optional>

namespace sluice::data::postgres {

/// Part of what one of a request's commands gave.
struct Reply {
  std::size_t command;
  PGresult* result;
  /// Null if the command gives no rows.
  const Shape* shape;
  /// Whether the command has no more.
  bool is_last;
};

enum class Delivery {
  /// Each command's rows come in one reply, which is the cheaper way for a result that is known to be small.
  whole,
  in_pieces,
};

/// Speaks libpq's pipeline mode on one connection, a request at a time. It never waits and never reads: its owner
/// flushes and consumes input. A request's commands end in one Sync, so that they take effect together.
class Exchange {
 public:
  enum class Event { needs_input, reply, ended, broken };

  explicit Exchange(PGconn& connection) noexcept : connection_(&connection) {}

  /// Has a statement, whose result nobody needs, go in front of the next request and share its round trip.
  void defer(Ref<const Statement> statement) { deferred_.push_back({std::move(statement)}); }
  void drop_deferred() noexcept { deferred_.clear(); }

  /// Requires `!is_busy()`.
  void start(Ref<const Request> request, Delivery delivery);
  /// Sends no more of the request, and rolls back a batch that was sent in part.
  void abort() noexcept { is_aborted_ = true; }
  bool is_busy() const noexcept { return static_cast<bool>(request_); }

  /// Whether `next` would give anything but `needs_input`.
  bool has_news() const noexcept { return is_busy() && (is_broken_ || PQisBusy(connection_) == 0); }
  /// Goes on with the input that libpq holds. It may send more. After `broken` the connection is of no further use.
  Event next();
  /// Valid until `next` is called again.
  const Reply& reply() const noexcept { return reply_; }
  /// After `ended` or `broken`.
  std::optional<Error> take_error() noexcept { return std::exchange(error_, std::nullopt); }

  StatementCache& statements() noexcept { return statements_; }

 private:
  /// One call to libpq, whose results are awaited.
  struct Step {
    /// `preparing` and `own` give no reply.
    enum class Role { preparing, own, requested };

    Role role;
    std::size_t command = 0;
    Ref<Prepared> prepared;
    bool was_cached = false;
  };

  void send_script();
  void send_window();
  void send(const Command& command, Step step);
  void check_sent(int status);
  void begin_step() noexcept;
  std::optional<Event> end_step();
  std::optional<Event> interpret();
  bool make_reply(bool is_last);
  void note_failure();
  std::optional<Event> finish();
  Event break_down(Error error);

  PGconn* const connection_;
  StatementCache statements_;
  Parameters parameters_;
  Shape unnamed_shape_;
  std::vector<Command> deferred_;

  Ref<const Request> request_;
  Delivery delivery_ = Delivery::whole;
  std::vector<Step> steps_;
  std::size_t current_step_ = 0;
  std::size_t commands_sent_ = 0;
  Result result_;
  Reply reply_{};
  std::optional<Error> error_;
  bool is_synced_ = false;
  bool is_aborted_ = false;
  bool is_broken_ = false;
  /// Whether a failure of the first command would undo nothing else.
  bool may_start_again_ = false;
  bool must_start_again_ = false;
};

}  // namespace sluice::data::postgres
