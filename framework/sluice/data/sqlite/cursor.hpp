#pragma once

#include <sluice/data/sqlite/connection.hpp>
#include <sluice/json/byte_buffer.hpp>

namespace sluice::data::sqlite {

/// One run of a statement. The command and the connection must outlive it.
class Cursor {
 public:
  Cursor(Connection& connection, const Command& command);
  Cursor(const Cursor&) = delete;
  Cursor& operator=(const Cursor&) = delete;
  ~Cursor();

  bool only_reads() const noexcept;
  /// Moves to the next row. Once it has returned false, it must not be called again.
  bool step();

  // Of the current row.
  void put_row(ByteBuffer& block) const;
  const Ref<const Columns>& columns();

  /// Once there are no more rows.
  std::int64_t rows_changed() const noexcept;

 private:
  const std::shared_ptr<Prepared> prepared_;
  sqlite3_stmt* const handle_;
};

}  // namespace sluice::data::sqlite
