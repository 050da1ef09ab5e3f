#pragma once

#include <sluice/reactive/detail/stage.hpp>

#include <optional>

namespace sluice::detail {

/// An Upstream whose stages are freed at a moment that its owner chooses. A coroutine among them may refer to
/// the locals of the one that awaits it, and so has to go before that one goes on.
class AwaitedSource {
 public:
  /// Subscribes `receiver`, whose `on_subscribe` must call `adopt`.
  void open(Source source, Receiver& receiver) noexcept;
  /// Cancels and frees the stages. No call into them may be on the stack.
  void close() noexcept;

  bool is_open() const noexcept { return upstream_.has_value(); }
  bool active() const noexcept { return upstream_ && upstream_->active(); }

  void adopt(StagePtr stage) noexcept { upstream_->adopt(std::move(stage)); }
  void request(Demand count) noexcept { upstream_->request(count); }

  void cancel() noexcept {
    if (upstream_) upstream_->cancel();
  }

 private:
  Source recipe_;
  std::optional<Upstream> upstream_;
};

}  // namespace sluice::detail
