#pragma once

#include <sluice/reactive/allow_blocking.hpp>

#include <exception>
#include <stdexcept>
#include <string>
#include <vector>

namespace sluice::test {

/// Code blocked a thread that other work shares.
struct BlockingCallError : std::logic_error {
  using std::logic_error::logic_error;
};

/// While one exists, it notes each sleep and each blocking socket or file call that is made on a thread that must
/// not block: a server's loops, `single()` and `parallel()`. The calls themselves go ahead.
/// Link the CMake target `sluice::blocking` to use it.
class BlockingDetector {
 public:
  /// `allowed` names calls to overlook, as a report would name them.
  explicit BlockingDetector(std::vector<std::string> allowed = {});
  BlockingDetector(const BlockingDetector&) = delete;
  BlockingDetector& operator=(const BlockingDetector&) = delete;
  /// Verifies, unless another exception is already failing the test.
  ~BlockingDetector() noexcept(false);

  /// Throws BlockingCallError, which names each call and its thread, if any was noted since the last time.
  void verify();

 private:
  const int exceptions_at_start_ = std::uncaught_exceptions();
};

}  // namespace sluice::test
