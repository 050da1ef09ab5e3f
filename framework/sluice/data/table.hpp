#pragma once

#include <sluice/json/mapping.hpp>

namespace sluice::data {

/// Specialise this, before the struct's first use as a row, to declare any of:
///
///     static constexpr auto name = "products";      // otherwise the struct's name in snake_case
///     static constexpr auto id = &Product::sku;     // otherwise the member called `id`
///     static constexpr auto columns = data::columns(data::column(&Product::price).named("unit_price"),
///                                                   data::column(&Product::note).or_default(),  // a result may lack
///                                                   it data::column(&Product::cache).ignored());   // not stored
///
/// A declared name is read as SQL would read it: in any letter case, unless it is in double quotes.
template <class T>
struct Table {};

template <class T, class M>
constexpr auto column(M T::* member) {
  return json::member(member);
}

template <class... Pointer>
constexpr auto columns(json::MemberRule<Pointer>... rules) {
  return json::members(rules...);
}

}  // namespace sluice::data
