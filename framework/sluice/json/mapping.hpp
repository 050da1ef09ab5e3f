#pragma once

#include <string_view>

#include <sluice/json/detail/pack.hpp>

namespace sluice::json {

/// Specialise this, before the type's first use as JSON, to change how the type is read and written.
///
/// A struct or class may have either or both of:
///
///     static constexpr auto members = json::members(json::member(&Product::unit_price).named("unitPrice"),
///                                                   json::member(&Product::id).or_default());
///     static constexpr bool allow_defaults = true;  // every member is or_default()
///
/// A plain struct lists only the members that differ. Any other class lists all that it wants, each with a name.
///
/// An enum may rename values, or name those outside -128 to 255:
///
///     static constexpr json::EnumName<Status> names[] = {{Status::not_found, "NOT_FOUND"}};
///
/// Any type may travel as another, in either direction or both:
///
///     static std::string to_json(const Email& email);
///     static Email from_json(std::string text);  // throws to refuse; the sender sees what()
template <class T>
struct Mapping {};

/// How one member appears in JSON.
struct Field {
  std::string_view name;
  bool may_be_missing = false;
  bool omitted_if_null = false;
  bool ignored = false;
};

template <class Pointer>
struct MemberRule {
  Pointer pointer;
  Field field;

  constexpr MemberRule named(std::string_view name) const { return with(&Field::name, name); }

  /// A document may leave the member out, and it then keeps its default initialiser.
  constexpr MemberRule or_default() const { return with(&Field::may_be_missing, true); }

  /// An empty optional is left out instead of being written as null.
  constexpr MemberRule omit_if_null() const { return with(&Field::omitted_if_null, true); }

  /// The member is neither read nor written, so it can have any type.
  constexpr MemberRule ignored() const { return with(&Field::ignored, true); }

 private:
  template <class Setting>
  constexpr MemberRule with(Setting Field::* setting, Setting value) const {
    MemberRule changed = *this;
    changed.field.*setting = value;
    return changed;
  }
};

template <class T, class M>
constexpr MemberRule<M T::*> member(M T::* pointer) {
  return {pointer, {}};
}

template <class... Pointer>
constexpr detail::Pack<MemberRule<Pointer>...> members(MemberRule<Pointer>... rules) {
  return {{{rules}...}};
}

template <class E>
struct EnumName {
  E value;
  std::string_view name;
};

}  // namespace sluice::json
