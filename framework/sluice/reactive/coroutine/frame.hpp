#pragma once

#include <sluice/reactive/detail/item_queue.hpp>
#include <sluice/reactive/detail/recipe.hpp>
#include <sluice/reactive/error.hpp>

#include <coroutine>

namespace sluice::detail {

class CoroutineStage;
class ElementReader;

/// What every coroutine's promise has, whatever its type: the body's line to the stage that runs it.
class Frame {
 public:
  enum class Kind { mono, flux };

  Frame() noexcept = default;
  Frame(const Frame&) = delete;
  Frame& operator=(const Frame&) = delete;

  static void* operator new(std::size_t size) { return pool::allocate(size); }
  static void operator delete(void* block, std::size_t size) noexcept { pool::release(block, size); }

  std::suspend_always initial_suspend() const noexcept { return {}; }
  std::suspend_always final_suspend() const noexcept { return {}; }
  void unhandled_exception() noexcept { set_error(Error::current()); }

  /// Whether the body may go past an await whose result is at hand. It uses one unit of the turn's budget.
  bool may_continue() const noexcept;

  /// Both name what the body is about to suspend for.
  void wait_for(Source mono) noexcept;
  void wait_for(ElementReader& reader) noexcept;

  /// The value of the Mono that was awaited, if it had one, for the caller to take and reset. Throws its error.
  HeldItem& result();

 protected:
  /// The recipe that owns this frame until it is subscribed.
  Source into_source(std::coroutine_handle<> handle, Kind kind, Where where);

  /// Moves from `value`, which is being returned or yielded.
  void set_value(Item value);
  void set_error(Error error) noexcept;

 private:
  friend class CoroutineRecipe;
  friend class CoroutineStage;

  std::coroutine_handle<> handle_;
  CoroutineStage* stage_ = nullptr;
};

/// Throws NoSuchElementError for the `co_await` at `where`.
[[noreturn]] void throw_awaited_empty(Where where);

}  // namespace sluice::detail
