#pragma once

#include <chrono>
#include <functional>
#include <thread>

namespace support {

/// Waits for something that another thread brings about. Returns false if it has not happened in a minute.
inline bool eventually(const std::function<bool()>& holds) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!holds()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  return true;
}

}  // namespace support
