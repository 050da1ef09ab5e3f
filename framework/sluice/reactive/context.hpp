#pragma once

#include <sluice/reactive/detail/function.hpp>
#include <sluice/reactive/detail/item.hpp>
#include <sluice/reactive/detail/ref.hpp>
#include <sluice/reactive/detail/thread_state.hpp>
#include <sluice/reactive/detail/traits.hpp>

#include <memory>
#include <string>
#include <string_view>
#include <typeinfo>
#include <vector>

namespace sluice {

namespace detail {

class Mailbox;
class WorkerPool;

/// What operators pass upstream beside the user's entries.
struct ContextHooks {
  Function<void(Item)> on_discard;
  /// The scheduler that `publish_on` has moved these stages to, and the worker that subscribed to them.
  WorkerPool* placement = nullptr;
  std::shared_ptr<Mailbox> origin;
  /// Set upstream of a `checkpoint`: errors record the steps that they pass.
  bool leaves_trail = false;
};

struct ContextEntry {
  std::string key;
  const std::type_info* type;
  std::shared_ptr<const void> value;
};

struct ContextData final : Counted {
  std::vector<ContextEntry> entries;
  ContextHooks hooks;
};

}  // namespace detail

/// Immutable values that travel with a subscription, from the subscriber up to the source.
/// Copies are cheap, and safe to share between threads.
class Context {
 public:
  Context() noexcept = default;

  /// The Context of the operator whose callback is running, whichever timer or thread led to it.
  static Context current() noexcept { return Context(Data::share(detail::this_thread.context)); }

  /// A copy with `key` set.
  template <class T>
  [[nodiscard]] Context put(std::string key, T&& value) const {
    using Kept = detail::Stored<T>;
    return with({std::move(key), &typeid(Kept), std::make_shared<const Kept>(std::forward<T>(value))});
  }

  /// A copy with all of `other`'s keys set.
  [[nodiscard]] Context put_all(const Context& other) const;
  /// A copy without `key`.
  [[nodiscard]] Context remove(std::string_view key) const;

  bool contains(std::string_view key) const noexcept { return entry(key) != nullptr; }
  std::size_t size() const noexcept { return data_ ? data_->entries.size() : 0; }

  /// Null if the key is missing. Throws IllegalStateError if it holds another type.
  template <class T>
  const T* find(std::string_view key) const {
    return static_cast<const T*>(value(key, typeid(T)));
  }

  /// Throws NoSuchElementError if the key is missing.
  template <class T>
  T get(std::string_view key) const {
    const T* found = find<T>(key);
    if (found == nullptr) throw_missing(key);
    return *found;
  }

  template <class T>
  detail::Stored<T> get_or(std::string_view key, T&& fallback) const {
    const auto* found = find<detail::Stored<T>>(key);
    return found != nullptr ? *found : detail::Stored<T>(std::forward<T>(fallback));
  }

  /// For operators: the hooks, and a copy with others.
  detail::ContextHooks hooks() const { return data_ ? data_->hooks : detail::ContextHooks{}; }
  [[nodiscard]] Context with_hooks(detail::ContextHooks hooks) const;

 private:
  friend class ContextScope;
  using Data = detail::Ref<const detail::ContextData>;

  explicit Context(Data data) noexcept : data_(std::move(data)) {}

  Context with(detail::ContextEntry added) const;
  detail::Ref<detail::ContextData> copy_data() const;
  const detail::ContextEntry* entry(std::string_view key) const noexcept;
  const void* value(std::string_view key, const std::type_info& type) const;
  [[noreturn]] static void throw_missing(std::string_view key);

  Data data_;
};

/// Makes a Context the current one until the end of a block. The Context must outlive the scope.
class ContextScope {
 public:
  /// Makes the empty one current, for work that outlives the request that happens to start it.
  ContextScope() noexcept : outer_(std::exchange(detail::this_thread.context, nullptr)) {}
  explicit ContextScope(const Context& context) noexcept
      : outer_(std::exchange(detail::this_thread.context, context.data_.get())) {}
  explicit ContextScope(Context&&) = delete;
  ContextScope(const ContextScope&) = delete;
  ContextScope& operator=(const ContextScope&) = delete;
  ~ContextScope() { detail::this_thread.context = outer_; }

 private:
  const detail::ContextData* outer_;
};

namespace detail {

void call_discard_hook(Item item) noexcept;

inline bool has_discard_hook() noexcept {
  return this_thread.context != nullptr && this_thread.context->hooks.on_discard;
}

/// Tells `do_on_discard` of an element that will never be delivered.
inline void discard(Item item) noexcept {
  if (this_thread.context != nullptr) call_discard_hook(item);
}

}  // namespace detail
}  // namespace sluice
