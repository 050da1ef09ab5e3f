#pragma once

#include <sluice/reactive/detail/pool.hpp>

#include <atomic>
#include <concepts>
#include <cstdint>
#include <utility>

namespace sluice::detail {

/// Base of objects shared through Ref, from any thread. A new one has one owner.
class Counted : public Pooled {
 public:
  void retain() const noexcept { owners_.fetch_add(1, std::memory_order_relaxed); }

  [[gnu::always_inline]] void release() const noexcept {
    // A sole owner cannot be racing with anyone, which saves the locked instruction.
    if (has_one_owner() || owners_.fetch_sub(1, std::memory_order_acq_rel) == 1) delete this;
  }

  bool has_one_owner() const noexcept { return owners_.load(std::memory_order_acquire) == 1; }

 private:
  mutable std::atomic<std::uint32_t> owners_{1};
};

/// A one-word shared pointer to a Counted object.
template <class T>
class Ref {
 public:
  constexpr Ref() noexcept = default;
  Ref(const Ref& other) noexcept : Ref(share(other.object_)) {}
  Ref(Ref&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}

  template <std::derived_from<T> U>
  Ref(Ref<U> other) noexcept : object_(std::exchange(other.object_, nullptr)) {}

  Ref& operator=(Ref other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }

  ~Ref() {
    if (object_ != nullptr) object_->release();
  }

  /// Takes over the first owner's count of a new object.
  static Ref adopt(T* object) noexcept { return Ref(object); }

  /// Becomes one more owner.
  static Ref share(T* object) noexcept {
    if (object != nullptr) object->retain();
    return Ref(object);
  }

  T* get() const noexcept { return object_; }
  T* operator->() const noexcept { return object_; }
  T& operator*() const noexcept { return *object_; }
  explicit operator bool() const noexcept { return object_ != nullptr; }

 private:
  template <class>
  friend class Ref;

  explicit Ref(T* object) noexcept : object_(object) {}

  T* object_ = nullptr;
};

template <class T, class... Args>
Ref<T> make_ref(Args&&... args) {
  return Ref<T>::adopt(new T(std::forward<Args>(args)...));
}

}  // namespace sluice::detail
