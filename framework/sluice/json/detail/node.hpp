#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace sluice::json::detail {

/// One value of a parsed Document, read in place from simdjson's tape so that templates need not include simdjson.
///
/// The tape is a run of words in document order, each a tag byte over a 56-bit payload. A number is followed by a
/// word of its bits. A string's payload is its offset in the string store, where a 32-bit length precedes it.
/// An opening bracket's payload is a 24-bit count over the index of the word after its closing bracket.
class Node {
 public:
  enum class Tag : char {
    object = '{',
    object_end = '}',
    array = '[',
    array_end = ']',
    string = '"',
    int64 = 'l',
    uint64 = 'u',  // only for values past the range of int64
    floating = 'd',
    yes = 't',
    no = 'f',
    null = 'n'
  };

  struct Tape {
    const std::uint64_t* words;
    const char* strings;
  };

  Node(const Tape& tape, const std::uint64_t* word) noexcept : tape_(&tape), word_(word) {}

  Tag tag() const noexcept { return static_cast<Tag>(*word_ >> 56); }
  bool is(Tag expected) const noexcept { return tag() == expected; }

  std::int64_t int64() const noexcept { return static_cast<std::int64_t>(word_[1]); }
  std::uint64_t uint64() const noexcept { return word_[1]; }
  double floating() const noexcept { return std::bit_cast<double>(word_[1]); }

  /// Unescaped and valid UTF-8. At least eight bytes can be read from its start.
  std::string_view string() const noexcept {
    const char* stored = tape_->strings + (*word_ << 8 >> 8);
    std::uint32_t size = 0;
    std::memcpy(&size, stored, sizeof size);
    return {stored + sizeof size, size};
  }

  /// The number of elements or members, or 2^24 - 1 if there are more.
  std::size_t size_hint() const noexcept { return *word_ >> 32 & 0xFFFFFF; }

  /// An array's first element, an object's first key, or the closing bracket.
  Node first() const noexcept { return at(word_ + 1); }

  /// The value that belongs to this key.
  Node value() const noexcept { return at(word_ + 1); }

  /// What follows this value and everything in it.
  Node next() const noexcept {
    if (is(Tag::object) || is(Tag::array)) return at(tape_->words + static_cast<std::uint32_t>(*word_));
    return at(word_ + (is(Tag::int64) || is(Tag::uint64) || is(Tag::floating) ? 2 : 1));
  }

  using Position = const std::uint64_t*;
  Position position() const noexcept { return word_; }
  Node at(Position position) const noexcept { return {*tape_, position}; }

 private:
  const Tape* tape_;
  Position word_;
};

}  // namespace sluice::json::detail
