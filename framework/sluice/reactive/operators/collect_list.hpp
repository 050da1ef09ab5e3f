#pragma once

#include <sluice/reactive/detail/stage.hpp>

#include <vector>

namespace sluice::detail {

/// Requests everything at the first demand. An empty source can complete before that, and its list then waits.
template <class T>
class CollectListStage final : public Operator {
 public:
  using Operator::Operator;

  void request(Demand /*count*/) noexcept override {
    if (std::exchange(requested_, true)) return;
    if (finished_) return deliver();
    upstream_.request(unbounded);
  }

  void on_next(Item item) noexcept override {
    attempt([&] { list_.push_back(item.take<T>()); });
  }

  void on_error(Error error) noexcept override {
    discard_all();
    fail(std::move(error));
  }

  void on_complete() noexcept override {
    finished_ = true;
    if (requested_) deliver();
  }

 private:
  void deliver() noexcept {
    std::vector<T> list = std::exchange(list_, {});
    emit(Item::of(list));
    complete();
  }

  void on_cancel() noexcept override {
    upstream_.cancel();
    discard_all();
  }

  void discard_all() noexcept {
    for (auto&& kept : std::exchange(list_, {})) {
      T value(std::move(kept));  // NOLINT(bugprone-move-forwarding-reference): vector<bool> gives proxies
      discard(Item::of(value));
    }
  }

  std::vector<T> list_;
  bool requested_ = false;
  bool finished_ = false;
};

}  // namespace sluice::detail
