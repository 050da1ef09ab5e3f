#include <sluice/data/sqlite/results.hpp>

#include <sluice/data/detail/ascii.hpp>
#include <sluice/data/detail/row_block.hpp>
#include <sluice/data/sqlite/script.hpp>

namespace sluice::data::sqlite {

void Results::run(Connection& connection, const Request& request) noexcept {
  try {
    if (request.expect == Expect::script) return run_script(connection, request.commands.front().statement->sql);
    if (request.expect == Expect::count) count_ = 0;
    for (const Command& command : request.commands) run_command(connection, command, request.expect);
  } catch (...) {
    fail(Error::current());
  }
}

void Results::run_command(Connection& connection, const Command& command, Expect expect) {
  const std::size_t wanted = expect == Expect::count ? 0 : expect == Expect::single ? 2 : SIZE_MAX;
  Cursor cursor(connection, command);
  for (std::size_t rows = 1; cursor.step(); ++rows) {
    if (block_.size() >= block_size) spool_block();
    if (rows <= wanted) keep_row(cursor);
    if (rows == wanted && cursor.only_reads()) return;
  }
  if (count_) *count_ += cursor.rows_changed();
}

void Results::read(Connection& connection, const Request& request) noexcept {
  if (request.expect != Expect::stream) return run(connection, request);
  try {
    cursor_.emplace(connection, request.commands.front());
  } catch (...) {
    fail(Error::current());
  }
}

void Results::read_ahead() noexcept {
  try {
    for (fill_block(); cursor_; fill_block()) spool_block();
  } catch (...) {
    fail(Error::current());
  }
}

Reply Results::next() noexcept {
  try {
    if (spool_ && !spool_->empty()) return {.rows = spool_->take(), .columns = columns_};
  } catch (...) {
    fail(Error::current());
  }
  spool_.reset();
  fill_block();
  if (cursor_) return {.rows = std::move(block_), .columns = columns_};
  return {std::move(block_), std::move(columns_), count_, error_, true};
}

void Results::clear() noexcept {
  cursor_.reset();
  spool_.reset();
  block_.release();
  columns_ = {};
  count_.reset();
  error_.reset();
}

void Results::fail(Error error) noexcept {
  clear();
  error_ = std::move(error);
}

void Results::keep_row(Cursor& cursor) {
  if (!columns_) columns_ = cursor.columns();
  cursor.put_row(block_);
}

void Results::fill_block() noexcept {
  std::size_t whole_rows = block_.size();
  try {
    // A stream that has already filled one block is likely to fill this one too.
    if (cursor_ && columns_) block_.reserve(block_size + block_size / 16);
    for (; cursor_ && whole_rows < block_size; whole_rows = block_.size()) {
      if (cursor_->step()) {
        keep_row(*cursor_);
      } else {
        cursor_.reset();
      }
    }
  } catch (...) {
    block_.truncate(whole_rows);
    cursor_.reset();
    error_ = Error::current();
  }
}

void Results::spool_block() {
  if (!spool_) spool_ = std::make_unique<Spool>();
  spool_->add(std::move(block_));
}

bool looks_like_read(const Request& request) noexcept {
  return request.commands.size() == 1 && request.expect != Expect::script &&
         is_any_of(request.commands.front().statement->verb, {"select", "with", "values"});
}

bool refuses_transactions(const Request& request) noexcept {
  return request.commands.size() == 1 &&
         is_any_of(request.commands.front().statement->verb, {"pragma", "vacuum", "attach", "detach"});
}

bool only_reads(Connection& connection, const Request& request) noexcept {
  if (!looks_like_read(request)) return false;
  const Command& command = request.commands.front();
  try {
    return command.statement->verb != "with" || Cursor(connection, command).only_reads();
  } catch (...) {
    return false;
  }
}

}  // namespace sluice::data::sqlite
