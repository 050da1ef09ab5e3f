#pragma once

#include <sluice/reactive/detail/call.hpp>
#include <sluice/reactive/detail/recipe.hpp>

// A coroutine starts only when it is subscribed, after the call that made it has returned.
// Whoever makes that call must therefore keep alive what its parameters refer to.
namespace sluice::detail {

/// The name in every coroutine's Site, and by its address the mark of one.
inline constexpr char coroutine_name[] = "coroutine";

/// Whether `source` is a coroutine's own Mono or Flux, with no operator after it.
inline bool is_coroutine(const Source& source) noexcept { return source->site().name == coroutine_name; }

/// The same stream, whose recipe also holds `owner`.
Source keep_alive(Source source, Ref<const Counted> owner);

/// Until the end of a block, each coroutine that this thread creates holds `owner` for as long as its frame lives,
/// whatever operators are then put after it and whichever thread it runs on.
class LendScope {
 public:
  explicit LendScope(const Counted& owner) noexcept : outer_(std::exchange(lent_, &owner)) {}
  LendScope(const LendScope&) = delete;
  LendScope& operator=(const LendScope&) = delete;
  ~LendScope() { lent_ = outer_; }

  static Ref<const Counted> borrow() noexcept { return Ref<const Counted>::share(lent_); }

 private:
  // NOLINTNEXTLINE(bugprone-dynamic-static-initializers): constinit
  static constinit thread_local const Counted* lent_;
  const Counted* outer_;
};

/// An element at an address that outlasts a call, as the `Argument` that the callback's parameter binds to.
template <class T, class Argument>
struct Lent final : Counted {
  explicit Lent(T&& given) : element(std::move(given)), argument(std::move(element)) {}
  T element;
  Argument argument;
};

template <class T>
struct Lent<T, T> final : Counted {
  explicit Lent(T&& given) : argument(std::move(given)) {}
  T argument;
};

template <class R, class P>
std::type_identity<P> parameter_of(R (*)(P));
template <class R, class C, class P>
std::type_identity<P> parameter_of(R (C::*)(P) const);
template <class F>
auto parameter_of(const F&) -> decltype(parameter_of(&F::operator()));

/// `T`, unless `F` takes a reference that would bind to a temporary converted from it.
template <class F, class T>
struct ArgumentFor {
  using type = T;
};
template <class F, class T>
  requires std::is_reference_v<typename decltype(parameter_of(std::declval<F>()))::type>
struct ArgumentFor<F, T> {
  using Referred = std::remove_cvref_t<typename decltype(parameter_of(std::declval<F>()))::type>;
  using type = std::conditional_t<std::is_convertible_v<T*, Referred*>, T, Referred>;
};

template <class F, class T, class Result = ResultWith<F, T>>
concept TakesByValue =
    std::is_same_v<F, Result (*)(T)> || requires { static_cast<Result (F::*)(T) const>(&F::operator()); };

/// `call_with`, for a callback that returns a Mono or Flux: if it takes a reference to the element or a view of it,
/// the element lives as long as any coroutine that the call creates.
template <class F, class T>
ResultWith<F, T> lend_to(const F& callback, T& element) {
  if constexpr (TakesByValue<F, T>) {
    return call_with(callback, element);
  } else {
    const auto lent = make_ref<Lent<T, typename ArgumentFor<F, T>::type>>(std::move(element));
    const LendScope scope(*lent);
    return call_with(callback, lent->argument);
  }
}

/// Adapts a callback from a `T` to a Mono or Flux, for the flattening operators.
template <class T, class F>
auto inner_source(F inner_for) {
  return [inner_for = std::move(inner_for)](Item item) -> Source { return lend_to(inner_for, item.as<T>()).source(); };
}

}  // namespace sluice::detail
