#pragma once

#include <sluice/reactive/detail/item_queue.hpp>
#include <sluice/reactive/detail/stage.hpp>
#include <sluice/reactive/emit_result.hpp>
#include <sluice/reactive/overflow_strategy.hpp>

#include <memory>
#include <mutex>
#include <optional>

namespace sluice::detail {

class Mailbox;

/// A queue from producers on any thread to one subscriber, who may come later and on any worker.
/// Its producers, unlike a Channel's, need not wait for demand: an OverflowStrategy deals with the excess.
/// An element pushed on the subscriber's own worker, with demand waiting, is delivered before `push` returns.
class Pipe : public Counted {
 public:
  explicit Pipe(OverflowStrategy overflow) noexcept : overflow_(overflow) {}

  /// A second subscriber gets an IllegalStateError that names `site`.
  void subscribe(Receiver& down, const Site& site) noexcept;

  // For producers, on any thread.

  /// Moves from `item` only if the result is `ok`. With `last`, completion follows it in the same step.
  EmitResult push(Item item, bool last = false) noexcept;
  /// Ends the stream, behind the elements already pushed.
  EmitResult finish(std::optional<Error> error = std::nullopt) noexcept;
  /// Says that no subscriber will come, unless one has. Elements are then discarded and refused.
  /// Returns whether it had that effect.
  bool abandon() noexcept;

  /// Requested and not yet pushed.
  Demand demand() const noexcept;
  /// Whether pushed elements are waiting for a request.
  bool has_surplus() const noexcept;
  /// Whether it has been neither finished nor cancelled.
  bool is_open() const noexcept;
  bool is_subscribed() const noexcept;
  bool is_cancelled() const noexcept;

  /// On the subscriber's worker: discards the elements that it has not had, so that an error can overtake them.
  void discard_waiting() noexcept;

 protected:
  // Called on the subscriber's worker, under its Context, with no lock held.
  virtual void on_attach() noexcept {}
  virtual void on_request(Demand /*count*/) noexcept {}
  virtual void on_taken(Demand /*count*/) noexcept {}
  /// The subscriber has cancelled, or has been told of the end.
  virtual void on_close(bool /*cancelled*/) noexcept {}

 private:
  class Outlet;
  enum class Reader { awaited, subscribed, served, cancelled, abandoned };

  bool has_room() const noexcept;
  void enqueue(Item item) noexcept;
  void promote_latest() noexcept;
  void notify(std::unique_lock<std::mutex> lock) noexcept;

  const OverflowStrategy overflow_;
  /// Touched only on the subscriber's worker.
  Outlet* outlet_ = nullptr;

  mutable std::mutex mutex_;
  std::shared_ptr<Mailbox> home_;
  ItemQueue items_;
  HeldItem latest_;
  /// At most one of these is positive: requests with no element yet, and elements with no request yet.
  Demand demand_ = 0;
  Demand surplus_ = 0;
  std::optional<Error> error_;
  Reader reader_ = Reader::awaited;
  bool finished_ = false;
  bool notified_ = false;
};

}  // namespace sluice::detail
