#pragma once

#include <sluice/http/status.hpp>

#include <atomic>
#include <cstddef>
#include <utility>

namespace sluice::http {

/// A share of the memory that all bodies together may hold. The count must outlive it; without one there is no limit.
class Reservation {
 public:
  Reservation(std::atomic<std::size_t>* total, std::size_t limit) noexcept : total_(total), limit_(limit) {}
  Reservation(const Reservation&) = delete;
  Reservation& operator=(const Reservation&) = delete;
  ~Reservation() { resize(0); }

  /// Returns false if growing took the total past its limit.
  bool resize(std::size_t size) noexcept {
    if (total_ == nullptr || size == size_) return true;
    const std::size_t before = std::exchange(size_, size);
    const std::size_t others = total_->fetch_add(size - before, std::memory_order_relaxed) - before;
    return size < before || others + size <= limit_;
  }

  static ResponseStatusException refusal() {
    return ResponseStatusException(503, "too many bodies are being received at once").header("Retry-After", "1");
  }

 private:
  std::atomic<std::size_t>* total_;
  std::size_t limit_;
  std::size_t size_ = 0;
};

}  // namespace sluice::http
