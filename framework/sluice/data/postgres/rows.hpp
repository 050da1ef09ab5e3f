#pragma once

#include <sluice/data/detail/row.hpp>
#include <sluice/data/postgres/libpq.hpp>
#include <sluice/json/byte_buffer.hpp>

#include <vector>

namespace sluice::data::postgres {

/// The names and types of a result's columns.
struct Shape {
  /// Makes this the shape of `result`. The same `columns` are kept if it already is.
  void fit(const PGresult& result);
  /// Whether each column can be read from its binary form, which costs both sides less than text.
  bool has_binary_form() const noexcept;

  Ref<const Columns> columns;
  std::vector<Oid> types;
};

/// Decoded rows that own their bytes, and so can wait for demand or cross to another thread.
class Rows {
 public:
  /// Adds the first `count` rows of `result`, which has the same columns as any earlier one.
  void append(const Shape& shape, const PGresult& result, int count);

  std::size_t size() const noexcept { return size_; }
  bool empty() const noexcept { return size_ == 0; }
  /// Not zero for rows with no columns.
  std::size_t bytes() const noexcept { return size_ + block_.size(); }

  // These require `!empty()`.

  const Columns& columns() const noexcept { return *columns_; }
  /// Takes out the first row. Its cells point into this.
  void pop(Cell* cells) noexcept;

 private:
  Ref<const Columns> columns_;
  ByteBuffer block_;
  std::size_t popped_bytes_ = 0;
  std::size_t size_ = 0;
};

}  // namespace sluice::data::postgres
