#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <sluice/json/parse.hpp>
#include <sluice/json/write.hpp>

namespace sluice::json {

namespace detail {
class ValueWriter;
}

class Object;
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

  Value() noexcept = default;
  Value(std::nullptr_t) noexcept {}
  Value(const char* text);
  Value(std::string_view text);
  Value(std::string text);
  Value(Array elements);
  Value(Object members);

  /// A template, so that a pointer or a character never turns into a bool or a number unnoticed.
  template <class T>
    requires detail::Integer<T> || detail::OneOf<T, bool, float, double>
  Value(T scalar) noexcept {
    if constexpr (std::is_same_v<T, bool>) {
      content_ = {Tag::boolean, {.boolean = scalar}};
    } else if constexpr (std::is_floating_point_v<T>) {
      content_ = {Tag::floating, {.floating = scalar}};
    } else if (std::in_range<std::int64_t>(scalar)) {
      content_ = {Tag::int64, {.int64 = static_cast<std::int64_t>(scalar)}};
    } else {
      content_ = {Tag::uint64, {.uint64 = static_cast<std::uint64_t>(scalar)}};
    }
  }

  /// Converts anything that JSON can write, such as a struct.
  template <class T>
  static Value from(const T& source) {
    return parse<Value>(json::to_string(source), {detail::depth_ceiling}).value();
  }

  Value(const Value& other);
  Value(Value&& other) noexcept : content_(std::exchange(other.content_, {})) {}
  Value& operator=(Value other) noexcept {
    std::swap(content_, other.content_);
    return *this;
  }
  ~Value() {
    if (content_.tag >= Tag::string) destroy();
  }

  Kind kind() const noexcept;
  bool is_null() const noexcept { return content_.tag == Tag::null; }
  bool is_bool() const noexcept { return content_.tag == Tag::boolean; }
  bool is_number() const noexcept { return kind() == Kind::number; }
  bool is_string() const noexcept { return content_.tag == Tag::string; }
  bool is_array() const noexcept { return content_.tag == Tag::array; }
  bool is_object() const noexcept { return content_.tag == Tag::object; }

  /// Converts to anything that JSON can read, by the rules of `parse`.
  template <class T>
  T as() const {
    if constexpr (std::is_same_v<T, std::string>) {
      return as_string();
    } else if constexpr (std::is_same_v<T, bool>) {
      if (is_bool()) return content_.as.boolean;
    } else if constexpr (std::is_same_v<T, double>) {
      if (content_.tag == Tag::floating) return content_.as.floating;
    } else if constexpr (detail::Integer<T>) {
      if (content_.tag == Tag::int64 && std::in_range<T>(content_.as.int64)) return static_cast<T>(content_.as.int64);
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
  friend class detail::ValueWriter;

  enum class Tag : std::uint8_t { null, boolean, int64, uint64, floating, string, array, object };

  struct Content {
    Tag tag;
    union {
      bool boolean;
      std::int64_t int64;
      std::uint64_t uint64;  // only past the range of int64
      double floating;
      std::string* string;
      Array* array;
      Object* object;
    } as;
  };

  void destroy() noexcept;
  bool equals_number(const Value& other) const noexcept;

  Content content_{};
};

/// Members in the order that they were added. References to them stay valid as others come and go.
class Object {
 public:
  using key_type = std::string;
  using mapped_type = Value;
  using value_type = std::pair<const std::string, Value>;
  using iterator = std::list<value_type>::iterator;
  using const_iterator = std::list<value_type>::const_iterator;

  Object() noexcept;
  /// Of two members with one name, the later is kept.
  Object(std::initializer_list<value_type> members);
  Object(const Object& other);
  Object(Object&& other) noexcept;
  Object& operator=(Object other) noexcept;
  ~Object();

  iterator begin() noexcept { return members_.begin(); }
  iterator end() noexcept { return members_.end(); }
  const_iterator begin() const noexcept { return members_.begin(); }
  const_iterator end() const noexcept { return members_.end(); }
  std::size_t size() const noexcept { return members_.size(); }
  bool empty() const noexcept { return members_.empty(); }

  iterator find(std::string_view key) noexcept;
  const_iterator find(std::string_view key) const noexcept;
  bool contains(std::string_view key) const noexcept { return find(key) != end(); }

  /// Throws a ParseError that names the member if it is missing.
  const Value& at(std::string_view key) const;

  /// Adds a null member if it is missing.
  Value& operator[](std::string_view key);

  /// Leaves an existing member alone, and says whether it added one.
  std::pair<iterator, bool> try_emplace(std::string key, Value value);

  bool erase(std::string_view key) noexcept;
  void clear() noexcept;

 private:
  std::list<value_type> members_;
  // Empty while a scan is quicker, otherwise complete. A tree, since a sender can choose keys whose hashes collide.
  std::map<std::string_view, iterator> index_;
};

}  // namespace sluice::json
