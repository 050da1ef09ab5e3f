#pragma once

#include <cstddef>
#include <string_view>

// Names of members and enumerators, cut from the way that the compiler spells a template argument.
namespace sluice::json::detail {

constexpr bool is_digit(char c) noexcept { return c >= '0' && c <= '9'; }

constexpr bool is_identifier_byte(char c) noexcept {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' || c == '$' ||
         static_cast<unsigned char>(c) >= 0x80;
}

/// The last word of a signature, or nothing if that is a number, as in "(Colour)7".
consteval std::string_view last_identifier(const char* signature, std::size_t end) {
  while (!is_identifier_byte(signature[end - 1])) --end;
  std::size_t begin = end;
  while (is_identifier_byte(signature[begin - 1])) --begin;
  return is_digit(signature[begin]) ? std::string_view() : std::string_view(signature + begin, end - begin);
}

/// The return type is deduced because GCC would spell out a named one after the argument.
template <auto Argument>
consteval auto spelling() {
  return last_identifier(__PRETTY_FUNCTION__, sizeof(__PRETTY_FUNCTION__) - 1);
}

/// Clang takes the address of a member as a template argument only inside a struct.
template <class T>
struct Address {
  const T* pointer;
};

/// Gives the members of a T addresses at compile time without constructing one.
template <class T>
union Unconstructed {
  constexpr Unconstructed() : nothing() {}
  constexpr ~Unconstructed() {}  // NOLINT(modernize-use-equals-default): a defaulted one would be deleted

  char nothing;
  T object;
};

template <class T>
inline constexpr Unconstructed<T> unconstructed;

}  // namespace sluice::json::detail
