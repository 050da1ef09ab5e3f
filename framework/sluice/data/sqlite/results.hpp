#pragma once

#include <sluice/data/sqlite/cursor.hpp>
#include <sluice/data/sqlite/spool.hpp>
#include <sluice/reactive/error.hpp>

#include <optional>

namespace sluice::data::sqlite {

/// What crosses to a subscriber's worker at one time.
struct Reply {
  ByteBuffer rows;
  Ref<const Columns> columns;
  /// These two come only with the last, and follow its rows.
  std::optional<std::int64_t> count;
  std::optional<Error> error;
  bool is_last = false;
};

/// What a request has produced and not yet sent, and the cursor that has the rest. Failures become its last reply.
class Results {
 public:
  /// Runs the request to its end. If it fails, none of its rows are kept.
  void run(Connection& connection, const Request& request) noexcept;
  /// The same, but a stream's rows are left to be read by `next`. The request must only read.
  void read(Connection& connection, const Request& request) noexcept;
  /// Reads the rest now, so that the connection is free to do anything else.
  void read_ahead() noexcept;
  Reply next() noexcept;

  /// Drops all that has not been sent.
  void clear() noexcept;
  void fail(Error error) noexcept;

  bool needs_connection() const noexcept { return cursor_.has_value(); }
  const std::optional<Error>& error() const noexcept { return error_; }

 private:
  void run_command(Connection& connection, const Command& command, Expect expect);
  void keep_row(Cursor& cursor);
  void fill_block() noexcept;
  void spool_block();

  std::optional<Cursor> cursor_;
  /// Its rows come before those of `block_`.
  std::unique_ptr<Spool> spool_;
  ByteBuffer block_;
  Ref<const Columns> columns_;
  std::optional<std::int64_t> count_;
  std::optional<Error> error_;
};

/// Whether it is one statement, of a kind that may only read.
bool looks_like_read(const Request& request) noexcept;
/// Whether it is known to be one in fact, which a `WITH` need not be.
bool only_reads(Connection& connection, const Request& request) noexcept;
/// Whether it is a statement that SQLite ignores or refuses inside a transaction.
bool refuses_transactions(const Request& request) noexcept;

}  // namespace sluice::data::sqlite
