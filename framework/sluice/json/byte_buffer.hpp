#pragma once

#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <string_view>
#include <utility>

namespace sluice {

/// Growable bytes that encoders write into directly. Holds no storage until the first write.
class ByteBuffer {
 public:
  ByteBuffer() noexcept = default;
  ByteBuffer(ByteBuffer&& other) noexcept { swap(other); }
  ByteBuffer& operator=(ByteBuffer&& other) noexcept {
    ByteBuffer(std::move(other)).swap(*this);
    return *this;
  }
  ~ByteBuffer() { std::free(begin_); }

  /// Makes room for `count` more bytes and returns where they go. Earlier pointers into the buffer may dangle.
  char* reserve(std::size_t count) {
    if (static_cast<std::size_t>(limit_ - end_) < count) [[unlikely]] {
      return grow(count);
    }
    return end_;
  }

  /// Keeps the bytes up to `end`, which lies within the room that `reserve` gave.
  void commit(char* end) noexcept { end_ = end; }

  /// `bytes` must not point into this buffer.
  void append(std::string_view bytes) {
    if (bytes.empty()) return;
    char* at = reserve(bytes.size());
    std::memcpy(at, bytes.data(), bytes.size());
    end_ = at + bytes.size();
  }

  void append(char byte) {
    char* at = reserve(1);
    *at = byte;
    end_ = at + 1;
  }

  char* data() noexcept { return begin_; }
  const char* data() const noexcept { return begin_; }
  std::size_t size() const noexcept { return static_cast<std::size_t>(end_ - begin_); }
  bool empty() const noexcept { return end_ == begin_; }
  std::size_t capacity() const noexcept { return static_cast<std::size_t>(limit_ - begin_); }
  std::string_view view() const noexcept { return {begin_, size()}; }

  /// Drops everything past the first `new_size` bytes, if there is any.
  void truncate(std::size_t new_size) noexcept {
    if (new_size < size()) end_ = begin_ + new_size;
  }

  /// Empties the buffer and keeps its storage.
  void clear() noexcept { end_ = begin_; }

  /// Empties the buffer and frees its storage.
  void release() noexcept { ByteBuffer().swap(*this); }

  void swap(ByteBuffer& other) noexcept {
    std::swap(begin_, other.begin_);
    std::swap(end_, other.end_);
    std::swap(limit_, other.limit_);
  }

 private:
  char* grow(std::size_t count);

  char* begin_ = nullptr;
  char* end_ = nullptr;
  char* limit_ = nullptr;
};

}  // namespace sluice
