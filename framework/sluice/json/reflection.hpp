#pragma once

#include <array>
#include <cstddef>
#include <string_view>
#include <type_traits>
#include <utility>

#include <sluice/json/detail/bind_members.hpp>
#include <sluice/json/detail/count_members.hpp>
#include <sluice/json/detail/pack.hpp>
#include <sluice/json/detail/spelling.hpp>

// The members of a plain struct as C++ declares them. fields.hpp has them as JSON sees them.
namespace sluice::json {

/// An aggregate of at most 64 members, with no base class and no built-in array.
template <class T>
concept PlainStruct = std::is_class_v<T> && std::is_aggregate_v<T> && detail::count_members<T>() != detail::uncountable;

template <PlainStruct T>
inline constexpr std::size_t member_count = detail::count_members<T>();

/// Calls `f` once, with every member of `object` in order of declaration.
template <class T, class F>
  requires PlainStruct<std::remove_const_t<T>>
[[gnu::always_inline]] constexpr decltype(auto) apply_members(T& object, F&& f) {
  return detail::BindMembers<member_count<std::remove_const_t<T>>>::apply(object, f);
}

namespace detail {

struct TakeAddresses {
  template <class... M>
  constexpr Pack<Address<M>...> operator()(const M&... members) const noexcept {
    return {{{{__builtin_addressof(members)}}...}};
  }
};

template <class T>
inline constexpr auto member_addresses = apply_members(unconstructed<T>.object, TakeAddresses{});

template <class T, std::size_t... I>
consteval std::array<std::string_view, sizeof...(I)> spell_members(std::index_sequence<I...> /*members*/) {
  return {spelling<item_at<I>(member_addresses<T>)>()...};
}

template <class T, std::size_t... I>
consteval std::size_t find_member(const void* address, std::index_sequence<I...> /*members*/) {
  return ((address == static_cast<const void*>(item_at<I>(member_addresses<T>).pointer) ? I : 0) + ...);
}

}  // namespace detail

template <PlainStruct T>
inline constexpr auto member_names = detail::spell_members<T>(std::make_index_sequence<member_count<T>>{});

/// The place of a member in `member_names<T>`.
template <PlainStruct T, class M>
consteval std::size_t member_index(M T::* member) {
  const M* address = __builtin_addressof(detail::unconstructed<T>.object.*member);
  return detail::find_member<T>(static_cast<const void*>(address), std::make_index_sequence<member_count<T>>{});
}

namespace detail {

struct SpellingSample {
  int sample;
};
static_assert(member_names<SpellingSample>[0] == "sample", "Sluice cannot find member names with this compiler.");

}  // namespace detail
}  // namespace sluice::json
