#pragma once

#include <sluice/reactive/coroutine/awaited_source.hpp>
#include <sluice/reactive/detail/item_queue.hpp>
#include <sluice/reactive/detail/list.hpp>

#include <atomic>
#include <optional>

namespace sluice::detail {

class CoroutineStage;

/// A FluxReader without its element type: a subscription whose elements one coroutine asks for.
class ElementReader final : public ListLink, private Receiver {
 public:
  /// Throws std::invalid_argument unless `batch` is positive.
  ElementReader(Source source, Demand batch, Where where);
  ~ElementReader() { close(); }

  /// Makes this one of `stage`'s `readers`, unless it is already. False if it is, or was, another stage's.
  bool join(CoroutineStage& stage, List<ElementReader>& readers) noexcept;

  /// Subscribes and requests as far as is needed for there to be an answer.
  void ask() noexcept;
  bool has_answer() const noexcept { return !queue_.empty() || !upstream_.active(); }
  /// Gives the next element, or after the last one the error, or else nothing.
  void answer(HeldItem& value, std::optional<Error>& error) noexcept;

  void cancel() noexcept { upstream_.cancel(); }
  /// Cancels, discards what was not read, and leaves its stage.
  void close() noexcept;

 private:
  void on_subscribe(StagePtr upstream) noexcept override;
  void on_next(Item item) noexcept override;
  void on_error(Error error) noexcept override;
  void on_complete() noexcept override;

  CoroutineStage& stage() const noexcept { return *stage_.load(std::memory_order_relaxed); }

  /// Null once subscribed.
  Source source_;
  const Demand batch_;
  Demand outstanding_ = 0;
  std::atomic<CoroutineStage*> stage_ = nullptr;
  AwaitedSource upstream_;
  ItemQueue queue_;
  std::optional<Error> error_;
};

}  // namespace sluice::detail
