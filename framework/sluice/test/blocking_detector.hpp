#pragma once

#include <sluice/reactive/allow_blocking.hpp>
#include <sluice/test/assertion_error.hpp>

#include <exception>
#include <source_location>
#include <string>
#include <vector>

namespace sluice::test {

/// While one exists, it notes each sleep and each blocking socket or file call that is made on a thread that must
/// not block: a server's loops, `single()` and `parallel()`. The calls themselves go ahead.
/// Link the CMake target `sluice::blocking` to use it.
class BlockingDetector {
 public:
  /// `allowed` names calls to overlook, as a report would name them.
  explicit BlockingDetector(std::vector<std::string> allowed = {},
                            std::source_location where = std::source_location::current());
  BlockingDetector(const BlockingDetector&) = delete;
  BlockingDetector& operator=(const BlockingDetector&) = delete;
  /// Verifies, unless another exception is already failing the test.
  ~BlockingDetector() noexcept(false);

  /// Throws AssertionError, which names each call and its thread, if any was noted since the last time.
  void verify(std::source_location where = std::source_location::current());

 private:
  const std::source_location made_at_;
  const int exceptions_at_start_ = std::uncaught_exceptions();
};

}  // namespace sluice::test
