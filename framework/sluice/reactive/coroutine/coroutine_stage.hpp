#pragma once

#include <sluice/reactive/coroutine/element_reader.hpp>
#include <sluice/reactive/coroutine/frame.hpp>
#include <sluice/reactive/detail/draining.hpp>
#include <sluice/reactive/detail/inner_source.hpp>

#include <atomic>
#include <optional>
#include <vector>

namespace sluice::detail {

/// A coroutine that has been called, and waits for its one subscriber.
class CoroutineRecipe final : public Recipe {
 public:
  CoroutineRecipe(Frame& frame, Frame::Kind kind, Where where) noexcept
      : Recipe({coroutine_name, where}), frame_(&frame), kind_(kind) {}
  ~CoroutineRecipe() override;

  void subscribe(Receiver& down) const noexcept override;

  /// Gives the frame away. Null on every call but the first.
  Frame* take_frame() const noexcept { return frame_.exchange(nullptr); }
  Frame::Kind kind() const noexcept { return kind_; }

 private:
  /// What the frame's parameters refer to.
  const Ref<const Counted> borrowed_ = LendScope::borrow();
  mutable std::atomic<Frame*> frame_;
  const Frame::Kind kind_;
};

/// Runs a coroutine, and those that it awaits directly, from one loop, so that the stack stays flat.
/// No body is resumed or destroyed while a call into a source that it awaits is on the stack, because that
/// source's callbacks may refer to the body's locals. A signal from one leaves the work to the end of the turn.
class CoroutineStage final : public Draining<Stage>, private Receiver {
 public:
  CoroutineStage(Receiver& down, Frame& frame) noexcept;
  ~CoroutineStage() override { destroy_frames(); }

  void request(Demand count) noexcept override;

  /// Something that the body may be waiting for has arrived.
  void wake() noexcept;

 private:
  friend class Frame;

  /// A frame that awaits another, and the recipe of that other.
  struct Call {
    Frame* caller;
    Source callee;
  };

  // The signals of the Mono that is awaited.
  void on_subscribe(StagePtr upstream) noexcept override;
  void on_next(Item item) noexcept override { value_.hold(item); }
  void on_error(Error error) noexcept override;
  void on_complete() noexcept override { wake(); }

  void pump() noexcept override;
  void on_cancel() noexcept override;
  void on_end_of_turn() noexcept;

  bool can_resume() const noexcept;
  void resume() noexcept;
  void await(Source mono) noexcept;
  void finish_frame() noexcept;
  void emit_value() noexcept;
  void pop_frame() noexcept;
  void destroy_frames() noexcept;

  const Context context_ = Context::current();
  /// The innermost frame. Null once all are destroyed.
  Frame* top_;
  std::vector<Call> calls_;

  /// What the body has just suspended for. With neither, it has yielded or ended.
  Source wanted_mono_;
  ElementReader* wanted_reader_ = nullptr;

  AwaitedSource awaited_;
  List<ElementReader> readers_;

  /// The result that is on its way to the body, or from it.
  HeldItem value_;
  std::optional<Error> error_;

  Job end_of_turn_{callback<&CoroutineStage::on_end_of_turn>(this)};
};

}  // namespace sluice::detail
