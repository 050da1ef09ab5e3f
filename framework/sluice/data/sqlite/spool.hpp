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
  static constexpr std::uint64_t max_size = std::uint64_t{1} << 30;

  void add(ByteBuffer block);
  bool empty() const noexcept { return taken_ == in_memory_.size() + sizes_in_file_.size(); }
  /// The oldest. Requires `!empty()`.
  ByteBuffer take();

 private:
  std::vector<ByteBuffer> in_memory_;
  std::vector<std::size_t> sizes_in_file_;
  std::size_t taken_ = 0;
  io::Descriptor file_;
  std::uint64_t written_ = 0;
  std::uint64_t read_ = 0;
};

}  // namespace sluice::data::sqlite
