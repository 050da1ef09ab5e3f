#pragma once

#include <sluice/data/detail/value.hpp>
#include <sluice/data/types.hpp>
#include <sluice/json/detail/shape.hpp>

#include <cmath>
#include <limits>
#include <optional>
#include <utility>

// Between C++ values and the values and cells of drivers. Types are told apart as JSON does it.
namespace sluice::data::detail {

using json::detail::is_optional;
using json::detail::Shape;
using json::detail::shape_of;

template <class T>
concept IsBytes = json::detail::OneOf<T, Bytes, std::vector<std::uint8_t>>;

template <class T>
consteval Kind find_kind() {
  constexpr Shape shape = shape_of<T>;
  if constexpr (IsBytes<T>) {
    return Kind::bytes;
  } else if constexpr (shape == Shape::optional) {
    return find_kind<typename T::value_type>();
  } else if constexpr (json::detail::HasToJson<T>) {
    return find_kind<json::detail::WrittenAs<T>>();
  } else if constexpr (json::detail::HasFromJson<T>) {
    return find_kind<json::detail::ReadAs<T>>();
  } else if constexpr (shape == Shape::time) {
    return json::detail::time_form<T> == json::detail::TimeForm::date ? Kind::date : Kind::time;
  } else {
    return shape == Shape::null                                  ? Kind::null
           : shape == Shape::boolean                             ? Kind::boolean
           : shape == Shape::integer                             ? Kind::integer
           : shape == Shape::floating                            ? Kind::real
           : shape == Shape::text || shape == Shape::enumeration ? Kind::text
                                                                 : Kind::unreadable;
  }
}

/// How a T is stored.
template <class T>
inline constexpr Kind kind_of = find_kind<T>();

template <class T>
concept FitsColumn = kind_of<T> != Kind::unreadable;

// Each gives `refused` for what the engines cannot both store.

/// Stands for a value that cannot be stored, until the statement that has it fails. `what` describes it.
Value refused(std::string_view what);
Value real_value(double number);
Value text_value(std::string_view text);
Value time_value(json::detail::Instant instant, Kind kind);

/// Throws ValueError, naming the parameter or column, for a value that was refused.
void require_storable(const Value& value, std::string_view name);

template <class T>
Value to_value(const T& value) {
  static_assert(FitsColumn<T>,
                "A column holds a number, a bool, text, bytes, an enum, a time point, or a std::optional of one.");
  constexpr Kind kind = kind_of<T>;
  if constexpr (is_optional<T>) {
    return value ? to_value(*value) : Value{};
  } else if constexpr (json::detail::HasToJson<T>) {
    return to_value(json::Mapping<T>::to_json(value));
  } else if constexpr (kind == Kind::boolean) {
    return {.kind = kind, .integer = value ? 1 : 0};
  } else if constexpr (kind == Kind::integer) {
    if (!std::in_range<std::int64_t>(value)) return refused("an integer of more than 63 bits");
    return {.kind = kind, .integer = static_cast<std::int64_t>(value)};
  } else if constexpr (kind == Kind::real) {
    return real_value(value);
  } else if constexpr (std::is_enum_v<T>) {
    const std::optional<std::string_view> name = json::enum_name(value);
    return name ? text_value(*name) : refused("an enum value that has no name");
  } else if constexpr (kind == Kind::text) {
    if constexpr (std::is_pointer_v<T>) {
      if (value == nullptr) return {};
    }
    return text_value(value);
  } else if constexpr (kind == Kind::bytes) {
    return {.kind = kind,
            .text = std::string(std::string_view(reinterpret_cast<const char*>(value.data()), value.size()))};
  } else if constexpr (kind == Kind::time || kind == Kind::date) {
    return time_value(json::detail::to_instant(value), kind);
  } else {
    return {};
  }
}

// Each gives nothing if the cell is of another kind, or if converting would change its value.
std::optional<std::int64_t> integer_in(const Cell& cell) noexcept;
std::optional<double> real_in(const Cell& cell) noexcept;
std::optional<json::detail::Instant> instant_in(const Cell& cell);

template <class T>
bool assign_if_any(const std::optional<T>& found, T& out) {
  if (found) out = *found;
  return found.has_value();
}

/// Returns false if the cell does not fit.
template <class T>
bool read_cell(const Cell& cell, T& out) {
  constexpr Kind kind = kind_of<T>;
  if constexpr (is_optional<T>) {
    if (cell.kind != Kind::null) return read_cell(cell, out.emplace());
    out.reset();
  } else if constexpr (json::detail::HasFromJson<T>) {
    using Read = json::detail::ReadAs<T>;
    std::conditional_t<std::is_same_v<Read, std::string_view>, std::string, Read> stored{};
    if (!read_cell(cell, stored)) return false;
    out = json::Mapping<T>::from_json(std::move(stored));
  } else if constexpr (kind == Kind::boolean) {
    if ((cell.kind != Kind::boolean && cell.kind != Kind::integer) || cell.integer < 0 || cell.integer > 1)
      return false;
    out = cell.integer == 1;
  } else if constexpr (kind == Kind::integer) {
    const std::optional<std::int64_t> number = cell.kind == Kind::integer ? cell.integer : integer_in(cell);
    if (!number || !std::in_range<T>(*number)) return false;
    out = static_cast<T>(*number);
  } else if constexpr (kind == Kind::real) {
    const std::optional<double> number = cell.kind == Kind::real ? cell.real : real_in(cell);
    if (!number || (std::abs(*number) > std::numeric_limits<T>::max() && std::isfinite(*number))) return false;
    out = static_cast<T>(*number);
  } else if constexpr (std::is_enum_v<T>) {
    return cell.kind == Kind::text && assign_if_any(json::enum_from_name<T>(cell.text), out);
  } else if constexpr (kind == Kind::text) {
    static_assert(std::is_same_v<T, std::string>, "Read text into a std::string; a view would outlive its row.");
    if (cell.kind != Kind::text && cell.kind != Kind::decimal) return false;
    out.clear();
    out.append(cell.text);
  } else if constexpr (kind == Kind::bytes) {
    if (cell.kind != Kind::bytes) return false;
    const auto* first = reinterpret_cast<const typename T::value_type*>(cell.text.data());
    out.assign(first, first + cell.text.size());
  } else {
    const std::optional<json::detail::Instant> instant = instant_in(cell);
    return instant && assign_if_any(json::detail::from_instant<T>(*instant), out);
  }
  return true;
}

}  // namespace sluice::data::detail
