#pragma once

#include <sluice/reactive/detail/thread_state.hpp>

#include <utility>

namespace sluice {

/// Says that this thread blocks on purpose until the end of a block, although other work shares it.
/// The blocking detector reports nothing from there, and `block()` is permitted. Never hold one across `co_await`.
class [[nodiscard]] AllowBlocking {
 public:
  AllowBlocking() noexcept = default;
  AllowBlocking(const AllowBlocking&) = delete;
  AllowBlocking& operator=(const AllowBlocking&) = delete;
  ~AllowBlocking() { detail::this_thread.must_not_block = outer_; }

 private:
  const bool outer_ = std::exchange(detail::this_thread.must_not_block, false);
};

}  // namespace sluice
