#pragma once

#include <sluice/web/detail/shared_lock.hpp>

#include <memory>
#include <string_view>
#include <type_traits>
#include <utility>

namespace sluice {

namespace detail {

template <class T, class Result, class Class>
void takes_by_value(Result (Class::*)(T) const);

template <class F, class T>
concept TakesACopy = requires { takes_by_value<T>(&F::operator()); };

}  // namespace detail

/// State that handlers on several loops can share: a cheap handle, whose copies all refer to one `T` behind a lock.
/// The lock is held while a callback runs, so keep those short, and keep no reference to the state past their end.
template <class T>
class Shared {
 public:
  Shared() : cell_(std::make_shared<Cell>()) {}
  explicit Shared(T initial) : cell_(std::make_shared<Cell>(std::move(initial))) {}

  // Moving copies, so that no handle is ever empty.
  Shared(const Shared&) = default;
  Shared& operator=(const Shared&) = default;

  /// Calls `look(const T&)`, and gives a copy of what it returns. Several threads can read at once.
  template <class F>
  auto read(F&& look) const {
    static_assert(std::is_invocable_v<F&, const T&>, "read's callback must take a const T&; to change it use update");
    return locked(detail::SharedLock::Access::read, look, std::as_const(cell_->value));
  }

  /// Calls `change(T&)` while no other thread can see the state, and gives a copy of what it returns.
  /// Throws IllegalStateError inside another callback on the same state, where it would wait for itself.
  template <class F>
  auto update(F&& change) const {
    static_assert(!detail::TakesACopy<std::remove_cvref_t<F>, T>,
                  "update's callback must take a T&, or it would change only a copy");
    return locked(detail::SharedLock::Access::write, change, cell_->value);
  }

  T get() const {
    return read([](const T& value) -> const T& { return value; });
  }

  void set(T value) const {
    // The earlier value is destroyed after the lock has been released.
    update([&](T& kept) { std::swap(kept, value); });
  }

 private:
  struct Cell {
    Cell() : value() {}
    explicit Cell(T&& initial) : value(std::move(initial)) {}

    detail::SharedLock lock;
    T value;
  };

  template <class F, class Value>
  auto locked(detail::SharedLock::Access access, F& callback, Value& value) const {
    using Result = decltype(callback(value));
    static_assert(!std::is_pointer_v<Result> && !std::is_same_v<Result, std::string_view>,
                  "a pointer or a view would outlast the lock; return a copy");
    const detail::SharedLock::Guard guard(cell_->lock, access);
    return callback(value);
  }

  std::shared_ptr<Cell> cell_;
};

}  // namespace sluice
