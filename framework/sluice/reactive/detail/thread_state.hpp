#pragma once

namespace sluice::detail {

class Worker;
struct ContextData;

/// What is true of the code that this thread is running now.
struct ThreadState {
  /// The worker whose state may be touched. Null outside any pipeline.
  Worker* worker;
  /// The Context of the stage that is running. Null when it is empty.
  const ContextData* context;
  /// Elements that sources may still emit before they must yield.
  int budget;
  /// Set on threads that many pipelines share, where waiting would stall them all.
  bool must_not_block;
  /// Set on an event loop's thread, where even computing for long is a fault.
  bool is_loop;
};

// NOLINTNEXTLINE(bugprone-dynamic-static-initializers): constinit
extern constinit thread_local ThreadState this_thread;

}  // namespace sluice::detail
