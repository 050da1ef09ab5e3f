#pragma once

#include <cstddef>
#include <utility>

namespace sluice::io {

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) noexcept : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int get() const noexcept { return number_; }
  int release() noexcept { return std::exchange(number_, -1); }
  explicit operator bool() const noexcept { return number_ >= 0; }

 private:
  int number_;
};

/// How many descriptors the process may have open.
std::size_t descriptor_limit();

/// Raises that limit as far as the process is allowed to.
void raise_descriptor_limit();

}  // namespace sluice::io
