#pragma once

#include <sluice/data/detail/ascii.hpp>
#include <sluice/data/sort.hpp>

#include <initializer_list>

namespace sluice::data {

/// A test of a table's rows. Start with `field`, and combine with `&&`, `||` and `!`.
template <class T>
class Condition {
  using Joint = detail::Criteria::Joint;

 public:
  /// Matches every row.
  Condition() = default;
  explicit Condition(detail::Criteria criteria) noexcept : criteria_(std::move(criteria)) {}

  friend Condition operator&&(Condition a, Condition b) {
    return Condition(std::move(a.criteria_).joined(Joint::all, std::move(b.criteria_)));
  }
  friend Condition operator||(Condition a, Condition b) {
    return Condition(std::move(a.criteria_).joined(Joint::any, std::move(b.criteria_)));
  }
  friend Condition operator!(Condition a) { return Condition(std::move(a.criteria_).negated()); }

  const detail::Criteria& criteria() const noexcept { return criteria_; }

 private:
  detail::Criteria criteria_;
};

namespace detail {

template <class M>
struct WithoutOptional {
  using type = M;
};
template <class M>
struct WithoutOptional<std::optional<M>> {
  using type = M;
};

/// A value to compare with a member of type M.
template <class M, class V>
Value operand(const V& value) {
  if constexpr (is_optional<V>) {
    return value ? operand<M>(*value) : Value{};
  } else if constexpr (std::is_same_v<V, std::nullopt_t> || std::is_same_v<V, M>) {
    return to_value(value);
  } else if constexpr (std::is_floating_point_v<M> && (std::is_floating_point_v<V> || json::detail::Integer<V>)) {
    return to_value(static_cast<M>(value));
  } else {
    static_assert(kind_of<M> == kind_of<V> && shape_of<M> == shape_of<V> && !std::is_enum_v<M>,
                  "A field is compared with a value of its own kind: an integer with an integer, text with text.");
    return to_value(value);
  }
}

}  // namespace detail

/// A member of type M in a condition or a sort order. As in SQL, a NULL matches neither a test nor its opposite.
template <class T, class M>
class Field {
  using Plain = typename detail::WithoutOptional<M>::type;

 public:
  explicit constexpr Field(std::size_t member) noexcept : member_(member) {}

  /// With an empty optional, these two are `is_null()` and `is_not_null()`.
  Condition<T> operator==(const auto& value) const {
    return is_absent(value) ? is_null() : test("{column} = {values}", value);
  }
  Condition<T> operator!=(const auto& value) const { return !(*this == value); }
  Condition<T> operator<(const auto& value) const { return ordered("{bytewise} < {values}", value); }
  Condition<T> operator<=(const auto& value) const { return ordered("{bytewise} <= {values}", value); }
  Condition<T> operator>(const auto& value) const { return ordered("{bytewise} > {values}", value); }
  Condition<T> operator>=(const auto& value) const { return ordered("{bytewise} >= {values}", value); }
  /// Includes both ends.
  Condition<T> between(const auto& low, const auto& high) const { return *this >= low && *this <= high; }

  Condition<T> is_null() const { return term("{column} IS NULL", {}); }
  Condition<T> is_not_null() const { return !is_null(); }

  /// An empty list matches no row.
  template <class List = std::initializer_list<Plain>>
  Condition<T> in(const List& list) const {
    detail::Values values;
    for (const auto& value : list) values.push_back(detail::operand<Plain>(value));
    const std::string_view pattern = values.empty() ? "1 = 0" : "{column} IN ({values})";
    return term(pattern, std::move(values));
  }

  // Every character of the text stands for itself, `%` and `_` included.

  Condition<T> contains(std::string_view text) const { return search("{position}({bytewise}, {values}) > 0", text); }
  Condition<T> starts_with(std::string_view text) const { return search("{position}({bytewise}, {values}) = 1", text); }
  Condition<T> ends_with(std::string_view text) const {
    return search("substr({bytewise}, length({bytewise}) - length(CAST({values} AS TEXT)) + 1) = {values}", text);
  }

  // Only the letters A to Z are taken to have two cases, since the engines agree on no others.

  Condition<T> contains_ignoring_case(std::string_view text) const {
    return search("{position}(lower({bytewise}), {values}) > 0", detail::lower_case(text));
  }
  Condition<T> equals_ignoring_case(std::string_view text) const {
    return search("lower({bytewise}) = {values}", detail::lower_case(text));
  }

  Sort<T> ascending() const { return Sort<T>(detail::SortKeys{{member_, false}}); }
  Sort<T> descending() const { return Sort<T>(detail::SortKeys{{member_, true}}); }

 private:
  template <class V>
  static bool is_absent(const V& value) noexcept {
    if constexpr (detail::is_optional<V>) return !value;
    return std::is_same_v<V, std::nullopt_t>;
  }

  Condition<T> term(std::string_view pattern, detail::Values values) const {
    return Condition<T>(detail::Criteria({pattern, member_, std::move(values)}));
  }

  Condition<T> test(std::string_view pattern, const auto& value) const {
    return term(pattern, {detail::operand<Plain>(value)});
  }

  Condition<T> ordered(std::string_view pattern, const auto& value) const {
    static_assert(!std::is_enum_v<Plain>, "An enum is stored by name, so it has no order; compare it with == or in().");
    return test(pattern, value);
  }

  Condition<T> search(std::string_view pattern, std::string_view text) const {
    static_assert(detail::kind_of<M> == detail::Kind::text, "Only a text field can be searched.");
    return term(pattern, {detail::text_value(text)});
  }

  std::size_t member_;
};

/// As in `field(&Product::price) < 10`.
template <class T, class M>
consteval Field<T, M> field(M T::* member) {
  return Field<T, M>(json::member_index<T>(member));
}

}  // namespace sluice::data

namespace sluice {
using data::field;
}
