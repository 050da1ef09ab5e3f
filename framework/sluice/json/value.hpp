#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include <sluice/json/object.hpp>
#include <sluice/json/parse.hpp>
#include <sluice/json/write.hpp>

namespace sluice::json {

namespace detail {
class ValueCodec;
}

using Array = std::vector<Value>;

/// Any JSON value, for documents with no fixed shape:
///
///     json::Value user = json::Object{{"name", "Ada"}, {"tags", json::Array{"a", "b"}}};
///     user["address"]["city"] = "London";
///     auto city = user["address"]["city"].as<std::string>();
///
/// Using it as a kind that it is not throws ParseError, since that is the fault of whoever sent the document.
class Value {
 public:
  enum class Kind : std::uint8_t { null, boolean, number, string, array, object };

  Value() noexcept;
  Value(std::nullptr_t) noexcept : Value() {}
  Value(const char* text);
  Value(std::string_view text);
  Value(std::string text);
  Value(Array elements);
  Value(Object members);

  /// A template, so that a pointer or a character never turns into a bool or a number unnoticed.
  template <class T>
    requires detail::Integer<T> || detail::OneOf<T, bool, float, double>
  Value(T scalar) noexcept : Value() {
    if constexpr (std::is_same_v<T, bool>) {
      content_.emplace<bool>(scalar);
    } else if constexpr (std::is_floating_point_v<T>) {
      content_.emplace<double>(scalar);
    } else if (std::in_range<std::int64_t>(scalar)) {
      content_.emplace<std::int64_t>(static_cast<std::int64_t>(scalar));
    } else {
      content_.emplace<std::uint64_t>(static_cast<std::uint64_t>(scalar));
    }
  }

  /// Converts anything that JSON can write, such as a struct.
  template <class T>
  static Value from(const T& source) {
    return parse<Value>(json::to_string(source), {detail::depth_ceiling}).value();
  }

  Value(const Value& other);
  /// Leaves `other` null.
  Value(Value&& other) noexcept;
  Value& operator=(Value other) noexcept;
  ~Value();

  Kind kind() const noexcept;
  bool is_null() const noexcept { return kind() == Kind::null; }
  bool is_bool() const noexcept { return kind() == Kind::boolean; }
  bool is_number() const noexcept { return kind() == Kind::number; }
  bool is_string() const noexcept { return kind() == Kind::string; }
  bool is_array() const noexcept { return kind() == Kind::array; }
  bool is_object() const noexcept { return kind() == Kind::object; }

  /// Converts to anything that JSON can read, by the rules of `parse`.
  template <class T>
  T as() const {
    if constexpr (std::is_same_v<T, std::string>) {
      return as_string();
    } else if constexpr (detail::OneOf<T, bool, double>) {
      if (const T* held = std::get_if<T>(&content_)) return *held;
    } else if constexpr (detail::Integer<T>) {
      const auto* held = std::get_if<std::int64_t>(&content_);
      if (held != nullptr && std::in_range<T>(*held)) return static_cast<T>(*held);
    }
    return parse<T>(json::to_string(*this), {detail::depth_ceiling}).value();
  }

  const std::string& as_string() const;
  const Array& as_array() const;
  const Object& as_object() const;
  Array& as_array();
  Object& as_object();

  /// Gives null for what is not there, whatever this value's kind, so look-ups can be chained.
  const Value& operator[](std::string_view key) const noexcept;
  const Value& operator[](std::size_t index) const noexcept;

  /// Adds the member if it is missing. Null becomes an object first.
  Value& operator[](std::string_view key);

  /// The element must exist.
  Value& operator[](std::size_t index);

  /// Null becomes an array first.
  void push_back(Value element);

  bool contains(std::string_view key) const noexcept;

  /// The number of elements or members; 0 for the other kinds.
  std::size_t size() const noexcept;

  /// Numbers compare by value, so 1 equals 1.0. The order of members does not count.
  friend bool operator==(const Value& left, const Value& right);

 private:
  friend class detail::ValueCodec;

  /// Only an integer past the range of int64 is held unsigned.
  using Content = std::variant<std::nullptr_t, bool, std::int64_t, std::uint64_t, double, std::string, Array, Object>;

  /// Makes this null. What lies more than `levels` down is moved to `too_deep`.
  void dismantle(int levels, Array& too_deep) noexcept;

  Content content_;
};

}  // namespace sluice::json
