#pragma once

#include <sluice/reactive/detail/recipe.hpp>
#include <sluice/reactive/detail/traits.hpp>
#include <sluice/web/detail/field_errors.hpp>
#include <sluice/web/rules.hpp>

namespace sluice {
namespace detail {

/// Whether `T` or anything inside it declares rules. `Open` lists the types further out, to end a recursive one.
template <class T, class... Open>
consteval bool has_rules() {
  using json::detail::Shape;
  constexpr Shape shape = json::detail::OneOf<T, Open...> ? Shape::null : json::detail::shape_of<T>;
  if constexpr (shape == Shape::optional) {
    return has_rules<typename T::value_type, Open...>();
  } else if constexpr (shape == Shape::sequence) {
    return has_rules<json::detail::ElementOf<T>, T, Open...>();
  } else if constexpr (shape == Shape::map) {
    return has_rules<typename T::mapped_type, T, Open...>();
  } else if constexpr (shape == Shape::record) {
    return declares_rules<T>() || []<class... M>(json::detail::TypeList<M...>) {
      return (has_rules<std::remove_const_t<M>, T, Open...>() || ...);
    }(json::detail::FieldTypes<T>{});
  } else {
    return false;
  }
}

/// Adds each rule that `object` breaks, except on members that could not even be read.
void check_rules(const RuleList& rules, const json::Field* fields, const void* object, const FieldErrors* unread,
                 FieldErrors& errors);

template <class T>
void check_value(const T& value, FieldErrors& errors, const FieldErrors* unread = nullptr) {
  using json::detail::Shape;
  constexpr Shape shape = json::detail::shape_of<T>;
  if constexpr (!has_rules<T>()) {
    return;
  } else if constexpr (shape == Shape::optional) {
    if (value) check_value(*value, errors);
  } else if constexpr (shape == Shape::sequence) {
    std::size_t index = 0;
    for (auto element = std::begin(value); element != std::end(value) && !errors.full(); ++element) {
      const std::size_t first = errors.size();
      check_value(*element, errors);
      errors.in_element(first, index++);
    }
  } else if constexpr (shape == Shape::map) {
    for (const auto& [key, entry] : value) {
      const std::size_t first = errors.size();
      check_value(entry, errors);
      if (errors.size() == first) continue;
      if constexpr (std::is_same_v<typename T::key_type, std::string>) {
        errors.in_entry(first, key);
      } else if constexpr (json::NamedEnum<typename T::key_type>) {
        errors.in_entry(first, json::enum_name(key).value_or(""));
      } else {
        errors.in_entry(first, json::to_string(key));
      }
    }
  } else {
    if constexpr (declares_rules<T>())
      check_rules(Rules<T>::declared(), json::fields<T>.data(), &value, unread, errors);
    const json::Field* field = json::fields<T>.data();
    const auto check_member = [&](const auto& member) {
      const std::size_t first = errors.size();
      if (!field->ignored) check_value(member, errors);
      errors.in_member(first, field++->name);
    };
    json::apply_fields(value, [&](const auto&... members) { (check_member(members), ...); });
  }
}

/// Ends `source` with a 400 at the first element that `check` finds fault with. `numbered` puts its index first.
Source check_elements(Source source, void (*check)(Item, FieldErrors&), bool numbered);

/// The same Mono or Flux, failing at an element that breaks its rules.
template <class P>
P validated(P elements) {
  using T = typename P::value_type;
  if constexpr (has_rules<T>()) {
    const auto check = [](Item item, FieldErrors& errors) { check_value(item.as<T>(), errors); };
    return P(check_elements(std::move(elements).source(), check, IsFlux<P>));
  } else {
    return elements;
  }
}

}  // namespace detail

/// The rules that `value`, or anything inside it, breaks: at most 100. Typed parameters do this by themselves.
template <class T>
std::vector<FieldError> validate(const T& value) {
  detail::FieldErrors errors;
  detail::check_value(value, errors);
  return errors.take();
}

}  // namespace sluice
