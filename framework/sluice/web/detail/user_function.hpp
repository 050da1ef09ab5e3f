#pragma once

#include <sluice/json/detail/pack.hpp>
#include <sluice/reactive/detail/inner_source.hpp>

namespace sluice::detail {

/// A handler's or filter's closure. A coroutine that a call creates keeps it, and the arguments that it refers to,
/// until its body ends.
template <class F>
struct UserFunction final : Counted {
  explicit UserFunction(F&& given) : function(std::move(given)) {}

  /// Passes each value as the matching `Declared` type. Values may be moved from.
  template <class... Declared, class... Values>
  decltype(auto) call(Values&&... values) const {
    using Result = std::invoke_result_t<const F&, Declared...>;
    if constexpr (!Reactive<Result>) {
      return function(pass<Declared>(values)...);
    } else if constexpr ((!std::is_reference_v<Declared> && ...)) {
      const LendScope scope(*this);
      return function(pass<Declared>(values)...);
    } else {
      return call_lending<Result, Declared...>(std::index_sequence_for<Declared...>{}, std::forward<Values>(values)...);
    }
  }

  const F function;

 private:
  template <class... Values>
  struct Arguments final : Counted {
    template <class... Given>
    explicit Arguments(std::in_place_t /*tag*/, Given&&... given) : values{{{std::forward<Given>(given)}...}} {}

    json::detail::Pack<Values...> values;
    Ref<const Counted> closure;
  };

  template <class Declared, class Value>
  static decltype(auto) pass(Value& value) noexcept {
    if constexpr (std::is_lvalue_reference_v<Declared>) {
      return value;
    } else {
      return std::move(value);
    }
  }

  template <class Result, class... Declared, std::size_t... I, class... Values>
  Result call_lending(std::index_sequence<I...> /*places*/, Values&&... values) const {
    const auto lent =
        make_ref<Arguments<std::remove_cvref_t<Values>...>>(std::in_place, std::forward<Values>(values)...);
    const LendScope scope(*lent);
    Result result = function(pass<Declared>(json::detail::item_at<I>(lent->values))...);
    // All loops share the closure's count, so it is touched only when there is a coroutine to need it.
    if (!lent->has_one_owner()) lent->closure = Ref<const Counted>::share(this);
    return result;
  }
};

template <class F>
Ref<const UserFunction<F>> keep_function(F function) {
  return make_ref<UserFunction<F>>(std::move(function));
}

/// Whether `F` can be called with these, once it is known not to be mutable.
template <class F, class... Args>
consteval bool takes() {
  static_assert(std::is_invocable_v<const F&, Args...> || !std::is_invocable_v<F&, Args...>,
                "handlers and filters run on every loop at once, so they cannot be mutable");
  return std::is_invocable_v<const F&, Args...>;
}

}  // namespace sluice::detail
