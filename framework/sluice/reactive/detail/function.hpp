#pragma once

#include <sluice/reactive/detail/ref.hpp>

#include <type_traits>
#include <utility>

namespace sluice::detail {

template <class Signature>
class Function;

/// A type-erased callable that is called as const. Copies share the target, so it may be move-only.
template <class R, class... Args>
class Function<R(Args...)> {
 public:
  Function() noexcept = default;

  template <class F>
    requires(!std::is_same_v<F, Function> && std::is_invocable_r_v<R, const F&, Args...>)
  Function(F target) : target_(make_ref<Holder<F>>(std::move(target))) {}

  R operator()(Args... args) const { return target_->call(std::forward<Args>(args)...); }
  explicit operator bool() const noexcept { return static_cast<bool>(target_); }

 private:
  struct Target : Counted {
    virtual R call(Args... args) const = 0;
  };

  template <class F>
  struct Holder final : Target {
    explicit Holder(F&& f) : target(std::move(f)) {}
    R call(Args... args) const override { return static_cast<R>(target(std::forward<Args>(args)...)); }
    F target;
  };

  Ref<const Target> target_;
};

/// A member function bound to its object, which it does not own.
struct Callback {
  void (*function)(void*) noexcept;
  void* object;

  void operator()() const noexcept { function(object); }
};

template <auto Method, class T>
Callback callback(T* object) noexcept {
  return {[](void* self) noexcept { (static_cast<T*>(self)->*Method)(); }, object};
}

}  // namespace sluice::detail
