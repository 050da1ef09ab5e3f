#pragma once

#include <sluice/reactive/logging.hpp>

namespace sluice::io {

/// While one exists, log lines reach standard error through a thread of their own, so a slow reader never stalls
/// a loop. If it falls 8,192 lines behind, the oldest are dropped, and a later line says how many.
class AsyncLog {
 public:
  AsyncLog();
  AsyncLog(const AsyncLog&) = delete;
  AsyncLog& operator=(const AsyncLog&) = delete;
  /// Puts the earlier sink back, and waits up to three seconds for what is left to be written.
  ~AsyncLog();

 private:
  logging::Sink earlier_;
};

}  // namespace sluice::io
