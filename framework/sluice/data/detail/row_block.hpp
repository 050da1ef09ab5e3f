#pragma once

#include <sluice/data/detail/value.hpp>
#include <sluice/json/byte_buffer.hpp>

#include <cstring>

// Rows cross threads, and wait in temporary files, as blocks of cells laid end to end. A cell is its Kind, then
// nothing for NULL, or else eight bytes: the number, or the size of the bytes that follow.
namespace sluice::data::detail {

/// A block is closed by the row that takes it past this.
inline constexpr std::size_t block_size = std::size_t{64} << 10;

constexpr bool has_text(Kind kind) noexcept {
  return kind == Kind::text || kind == Kind::bytes || kind == Kind::decimal || kind == Kind::unreadable;
}

inline void put_null(ByteBuffer& block) { block.append(static_cast<char>(Kind::null)); }

template <class Word>
void put_cell(ByteBuffer& block, Kind kind, Word word, std::string_view bytes = {}) {
  static_assert(sizeof word == 8);
  char* at = block.reserve(1 + sizeof word + bytes.size());
  *at++ = static_cast<char>(kind);
  std::memcpy(at, &word, sizeof word);
  if (!bytes.empty()) std::memcpy(at + sizeof word, bytes.data(), bytes.size());
  block.commit(at + sizeof word + bytes.size());
}

/// Returns where the next cell starts.
inline const char* take_cell(const char* at, Cell& cell) noexcept {
  cell.kind = static_cast<Kind>(*at++);
  if (cell.kind == Kind::null) return at;
  std::memcpy(&cell.integer, at, sizeof cell.integer);
  std::memcpy(&cell.real, at, sizeof cell.real);
  at += sizeof cell.integer;
  if (!has_text(cell.kind)) return at;
  cell.text = {at, static_cast<std::size_t>(cell.integer)};
  return at + cell.text.size();
}

}  // namespace sluice::data::detail
