#pragma once

#include <sluice/reactive/detail/traits.hpp>

#include <type_traits>
#include <utility>

namespace sluice::detail {

/// Calls a user's callback, which may be a pointer to a member of its argument.
template <class F, class Arg>
  requires std::is_member_pointer_v<F>
decltype(auto) call(const F& member, Arg&& object) {
  if constexpr (std::is_member_function_pointer_v<F>) {
    return (std::forward<Arg>(object).*member)();
  } else {
    return (std::forward<Arg>(object).*member);
  }
}

template <class F, class... Args>
  requires(!std::is_member_pointer_v<F>)
decltype(auto) call(const F& callback, Args&&... args) {
  static_assert(std::is_invocable_v<const F&, Args...> || !std::is_invocable_v<F&, Args...>,
                "a pipeline can be subscribed many times at once, so its callbacks cannot be mutable: "
                "keep per-subscription state inside defer()");
  static_assert(std::is_invocable_v<F&, Args...>,
                "this callback's parameters do not fit the elements it would be given");
  return callback(std::forward<Args>(args)...);
}

/// Gives an element away to a callback that takes it by value or by any kind of reference.
template <class F, class T>
decltype(auto) call_with(const F& callback, T& element) {
  if constexpr (std::is_invocable_v<F&, T&&>) {
    return call(callback, std::move(element));
  } else {
    return call(callback, element);
  }
}

/// What `call_with` gives, as it would be kept.
template <class F, class T>
using ResultWith = Stored<decltype(call_with(std::declval<const F&>(), std::declval<T&>()))>;

}  // namespace sluice::detail
