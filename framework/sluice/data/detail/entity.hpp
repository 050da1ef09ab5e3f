#pragma once

#include <sluice/data/detail/table_sql.hpp>

#include <tuple>

// What a repository finds out about its entity's type.
namespace sluice::data::detail {

template <class T>
consteval std::size_t find_id() {
  if constexpr (requires { Table<T>::id; }) return json::member_index<T>(Table<T>::id);
  std::size_t member = 0;
  while (member != json::member_count<T> && json::member_names<T>[member] != "id") ++member;
  return member;
}

template <std::size_t Index, class... M>
std::tuple_element_t<Index, std::tuple<M...>> type_at(json::detail::TypeList<M...> members);

/// The return type is deduced because GCC would spell out a named one after the type.
template <class T>
consteval auto type_name() {
  return json::detail::last_identifier(__PRETTY_FUNCTION__, sizeof(__PRETTY_FUNCTION__) - 1);
}

template <class T>
std::string table_name() {
  if constexpr (requires { Table<T>::name; }) {
    return std::string(Table<T>::name);
  } else {
    constexpr std::string_view name = type_name<T>();
    return snake_case(name);
  }
}

template <bool Ignored, class M>
Value member_value(const M& member) {
  if constexpr (Ignored) {
    return {};
  } else {
    return to_value(member);
  }
}

template <class T, std::size_t... I, class... M>
Values member_values(std::index_sequence<I...> /*members*/, const M&... members) {
  Values values;
  values.reserve(sizeof...(M));
  (values.push_back(member_value<members_of<T>[I].declared.ignored>(members)), ...);
  return values;
}

template <class T>
Values entity_values(const T& entity) {
  return json::apply_members(entity, [](const auto&... members) {
    return member_values<T>(std::make_index_sequence<sizeof...(members)>{}, members...);
  });
}

}  // namespace sluice::data::detail
