#pragma once

#include <sluice/json/write.hpp>
#include <sluice/reactive/detail/function.hpp>
#include <sluice/reactive/operators/from_callable.hpp>
#include <sluice/web/detail/regex.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace sluice {

namespace detail {

struct Rule {
  /// The member's place in `json::fields`.
  std::size_t field;
  Function<bool(const void* object)> holds;
  std::string message;
  /// How JSON Schema says it, if it can: a keyword, and its value as JSON.
  std::string_view keyword;
  std::string argument;
};

using RuleList = std::vector<Rule>;

/// Code points, as JSON Schema counts them.
std::size_t count_characters(std::string_view text) noexcept;
bool is_all_space(std::string_view text) noexcept;
[[noreturn]] void throw_unknown_member();

}  // namespace detail

/// The rules for one member of a `T`. An empty optional passes them all.
template <class T, class M>
class MemberRules {
  using Value = typename detail::Unwrapped<M>::type;
  static constexpr bool is_text = std::is_same_v<Value, std::string>;
  static constexpr bool is_map = json::detail::shape_of<Value> == json::detail::Shape::map;

 public:
  // Bounds are inclusive.

  MemberRules& min(Value least) {
    return bound([least](const Value& value) { return value >= least; }, "must be at least ", "minimum", least);
  }
  MemberRules& max(Value most) {
    return bound([most](const Value& value) { return value <= most; }, "must be at most ", "maximum", most);
  }
  MemberRules& range(Value least, Value most) { return min(least).max(most); }
  MemberRules& positive() {
    return bound([](const Value& value) { return value > 0; }, "must be more than ", "exclusiveMinimum", Value{});
  }

  // A length counts the characters of a string, or the elements of a container.

  MemberRules& min_length(std::size_t least) {
    return bound([least](const Value& value) { return length_of(value) >= least; }, "must have a length of at least ",
                 is_text ? "minLength" : (is_map ? "minProperties" : "minItems"), least);
  }
  MemberRules& max_length(std::size_t most) {
    return bound([most](const Value& value) { return length_of(value) <= most; }, "must have a length of at most ",
                 is_text ? "maxLength" : (is_map ? "maxProperties" : "maxItems"), most);
  }
  MemberRules& length(std::size_t least, std::size_t most) { return min_length(least).max_length(most); }

  /// Something other than ASCII white space.
  MemberRules& not_blank() {
    static_assert(is_text, "not_blank and matches are rules for a std::string");
    return add([](const Value& text) { return !detail::is_all_space(text); }, "must not be blank", "pattern",
               R"("\\S")");
  }

  /// The whole string matches a regular expression in RE2's syntax.
  MemberRules& matches(std::string_view expression) {
    static_assert(is_text, "not_blank and matches are rules for a std::string");
    const detail::Regex regex(expression);
    return add([regex](const Value& text) { return regex.matches_whole(text); }, "must match " + regex.text(),
               "pattern", json::to_string(regex.anchored_text()));
  }

  /// A rule of your own: `holds(value)`, or `holds(value, object)` to compare members.
  template <class F>
  MemberRules& must(F holds, std::string message) {
    return add(std::move(holds), std::move(message), {}, {});
  }

  // For the framework.

  MemberRules(detail::RuleList& list, M T::* member, std::size_t field) noexcept
      : list_(list), member_(member), field_(field) {}

 private:
  static std::size_t length_of(const Value& value) {
    static_assert(requires { value.size(); }, "a length is a rule for a string or a container; a number has a range");
    if constexpr (is_text) {
      return detail::count_characters(value);
    } else {
      return value.size();
    }
  }

  template <class F, class Limit>
  MemberRules& bound(F holds, const char* words, std::string_view keyword, const Limit& limit) {
    static_assert(std::is_arithmetic_v<Limit>, "a range is a rule for a number; a string or a container has a length");
    const std::string text = json::to_string(limit);
    return add(std::move(holds), words + text, keyword, text);
  }

  template <class F>
  MemberRules& add(F holds, std::string message, std::string_view keyword, std::string argument) {
    auto holds_for_object = [holds = std::move(holds), member = member_](const void* address) -> bool {
      const T& object = *static_cast<const T*>(address);
      if constexpr (json::detail::is_optional<M>) {
        return !(object.*member) || ask(holds, *(object.*member), object);
      } else {
        return ask(holds, object.*member, object);
      }
    };
    list_.push_back({field_, std::move(holds_for_object), std::move(message), keyword, std::move(argument)});
    return *this;
  }

  template <class F>
  static bool ask(const F& holds, const Value& value, const T& object) {
    if constexpr (std::is_invocable_v<const F&, const Value&, const T&>) {
      return holds(value, object);
    } else {
      return holds(value);
    }
  }

  detail::RuleList& list_;
  M T::* member_;
  std::size_t field_;
};

/// What a struct declares its validation rules on. The function runs once.
///
///     static void rules(Rules<Product>& check) {
///       check(&Product::name).not_blank().max_length(80);
///       check(&Product::price).range(0, 10'000);
///     }
template <class T>
class Rules {
 public:
  template <class M, class Owner>
  MemberRules<T, M> operator()(M Owner::* member) {
    const T& object = json::detail::unconstructed<T>.object;
    const void* const address = std::addressof(object.*member);
    std::size_t field = 0;
    const bool found = json::apply_fields(object, [&](const auto&... members) {
      return ((std::addressof(members) == address || (++field, false)) || ...);
    });
    if (!found || json::fields<T>[field].ignored) detail::throw_unknown_member();
    return {list_, member, field};
  }

  // For the framework.

  static const detail::RuleList& declared() {
    static const detail::RuleList list = [] {
      Rules rules;
      T::rules(rules);
      return std::move(rules.list_);
    }();
    return list;
  }

 private:
  detail::RuleList list_;
};

namespace detail {

template <class T>
consteval bool declares_rules() {
  constexpr bool is_static = requires(Rules<T>& check) { T::rules(check); };
  static_assert(
      is_static || !requires(T& object, Rules<T>& check) { object.rules(check); },
      "a struct's rules function must be static");
  return is_static;
}

}  // namespace detail
}  // namespace sluice
