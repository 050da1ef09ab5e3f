#pragma once

#include <sluice/io/descriptor.hpp>
#include <sluice/json/byte_buffer.hpp>

#include <cstdint>
#include <vector>

namespace sluice::data::sqlite {

/// Blocks of rows that were read ahead of demand: the first few in memory, and the rest in a temporary file that has
/// no name. All are added before any is taken. Calls block, and throw DatabaseError.
class Spool {
 public:
  /// The most bytes that its file may have, and that the files of all the process's spools may have together.
  struct Limits {
    std::uint64_t own;
    std::uint64_t total;
  };

  explicit Spool(Limits limits = {.own = std::uint64_t{1} << 30, .total = std::uint64_t{4} << 30}) noexcept
      : limits_(limits) {}
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;
  ~Spool();

  void add(ByteBuffer block);
  bool empty() const noexcept { return taken_ == in_memory_.size() + sizes_in_file_.size(); }
  /// The oldest. Requires `!empty()`.
  ByteBuffer take();

 private:
  const Limits limits_;
  /// Its part of the total.
  std::uint64_t claimed_ = 0;
  std::vector<ByteBuffer> in_memory_;
  std::vector<std::size_t> sizes_in_file_;
  std::size_t taken_ = 0;
  io::Descriptor file_;
  std::uint64_t written_ = 0;
  std::uint64_t read_ = 0;
};

}  // namespace sluice::data::sqlite
