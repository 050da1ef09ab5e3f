#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <type_traits>
#include <utility>

#include <sluice/json/byte_buffer.hpp>
#include <sluice/json/detail/put_number.hpp>
#include <sluice/json/detail/put_string.hpp>
#include <sluice/json/detail/shape.hpp>

// `put(value, at, out)` needs `room_for(value)` bytes at `at` and returns the end of what it wrote. That lets a
// separator, a key and a scalar share one capacity check. Other values ask for no room and make their own.
namespace sluice::json::detail {

template <class T>
char* put(const T& value, char* at, ByteBuffer& out);

char* put_dynamic(const Value& value, char* at, ByteBuffer& out);

[[noreturn]] void throw_unnamed_enum(std::int64_t value, std::string_view sibling);

template <class T>
std::string_view text_of(const T& value) {
  if constexpr (std::is_enum_v<T>) {
    if (const auto name = enum_name(value)) return *name;
    throw_unnamed_enum(static_cast<std::int64_t>(value), enum_names<T>[0].name);
  } else if constexpr (std::is_array_v<T>) {
    const std::string_view whole(value, std::extent_v<T>);
    return whole.substr(0, whole.find('\0'));
  } else {
    return value;
  }
}

template <class T>
std::size_t room_for(const T& value) noexcept {
  constexpr Shape shape = shape_of<T>;
  if constexpr (shape == Shape::text && std::is_class_v<T>) {
    return string_room(value);
  } else if constexpr (shape == Shape::integer || shape == Shape::floating) {
    return number_room;
  } else {
    return 0;
  }
}

template <class T>
char* put_with_room(const T& value, char* at, ByteBuffer& out) {
  return put(value, make_room(room_for(value), at, out), out);
}

inline char* put_literal(std::string_view text, char* at, ByteBuffer& out) {
  at = make_room(text.size(), at, out);
  std::memcpy(at, text.data(), text.size());
  return at + text.size();
}

/// Writes one array or object. The opening bracket serves as the first separator.
template <char Open, char Close>
class ListWriter {
 public:
  ListWriter(char* at, ByteBuffer& out) noexcept : at_(at), out_(out) {}

  template <class T>
  [[gnu::always_inline]] void element(const T& value) {
    separate(room_for(value));
    at_ = put(value, at_, out_);
  }

  /// `key` has its quotes and colon already.
  template <std::size_t N, class T>
  [[gnu::always_inline]] void field(const std::array<char, N>& key, const T& value) {
    separate(N + room_for(value));
    std::memcpy(at_, key.data(), N);
    at_ = put(value, at_ + N, out_);
  }

  template <class Key, class T>
  void entry(const Key& key, const T& value) {
    if constexpr (Integer<Key>) {
      char digits[number_room];
      element(std::string_view(digits, put(key, digits, out_)));
    } else {
      element(text_of(key));
    }
    separator_ = ':';
    element(value);
  }

  [[gnu::always_inline]] char* finish() {
    at_ = make_room(2, at_, out_);
    if (separator_ == Open) *at_++ = Open;
    *at_ = Close;
    return at_ + 1;
  }

 private:
  [[gnu::always_inline]] void separate(std::size_t room_after) {
    at_ = make_room(1 + room_after, at_, out_);
    *at_++ = std::exchange(separator_, ',');
  }

  char* at_;
  ByteBuffer& out_;
  char separator_ = Open;
};

using ArrayWriter = ListWriter<'[', ']'>;
using ObjectWriter = ListWriter<'{', '}'>;

template <std::size_t Size>
consteval std::array<char, Size + 3> quote_key(std::string_view name) {
  std::array<char, Size + 3> text{'"'};
  for (std::size_t i = 0; i != Size; ++i) text[i + 1] = name[i];
  text[Size + 1] = '"';
  text[Size + 2] = ':';
  return text;
}

template <class T, std::size_t I, class M>
[[gnu::always_inline]] inline void put_field(const M& member, ObjectWriter& object) {
  if constexpr (!fields<T>[I].ignored) {
    if constexpr (fields<T>[I].omitted_if_null) {
      static_assert(is_optional<M>, "omit_if_null() applies only to a std::optional member.");
      if (!member) return;
    }
    static constexpr auto key = quote_key<fields<T>[I].name.size()>(fields<T>[I].name);
    object.field(key, member);
  }
}

template <class T, std::size_t... I>
char* put_record(const T& record, char* at, ByteBuffer& out, std::index_sequence<I...> /*fields*/) {
  // Out of line, the lambda would be passed an address for every member.
  return apply_fields(record, [at, &out](const auto&... members) __attribute__((always_inline)) {
    ObjectWriter object(at, out);
    (put_field<T, I>(members, object), ...);
    return object.finish();
  });
}

template <class T>
char* put(const T& value, char* at, ByteBuffer& out) {
  constexpr Shape shape = shape_of<T>;
  if constexpr (shape == Shape::converted) {
    return put_with_room(Mapping<T>::to_json(value), at, out);
  } else if constexpr (shape == Shape::dynamic) {
    return put_dynamic(value, at, out);
  } else if constexpr (shape == Shape::null) {
    return put_literal("null", at, out);
  } else if constexpr (shape == Shape::boolean) {
    return value ? put_literal("true", at, out) : put_literal("false", at, out);
  } else if constexpr (shape == Shape::integer) {
    return put_number(std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>{value}, at);
  } else if constexpr (shape == Shape::floating) {
    return put_number(value, at);
  } else if constexpr (shape == Shape::text && std::is_class_v<T>) {
    return put_string(value, at, out);
  } else if constexpr (shape == Shape::text && std::is_pointer_v<T>) {
    return value != nullptr ? put_with_room(text_of(value), at, out) : put(nullptr, at, out);
  } else if constexpr (shape == Shape::text || shape == Shape::enumeration) {
    return put_with_room(text_of(value), at, out);
  } else if constexpr (shape == Shape::time) {
    at = make_room(instant_room + 2, at, out);
    *at = '"';
    at = put_instant(to_instant(value), time_form<T>, at + 1);
    *at = '"';
    return at + 1;
  } else if constexpr (shape == Shape::optional) {
    return value ? put_with_room(*value, at, out) : put(nullptr, at, out);
  } else if constexpr (shape == Shape::map) {
    ObjectWriter object(at, out);
    for (const auto& entry : value) object.entry(entry.first, entry.second);
    return object.finish();
  } else if constexpr (shape == Shape::sequence) {
    ArrayWriter array(at, out);
    for (const auto& element : value) array.element(element);
    return array.finish();
  } else {
    return put_record(value, at, out, std::make_index_sequence<fields<T>.size()>{});
  }
}

}  // namespace sluice::json::detail
