#pragma once

#include <sluice/reactive/detail/traits.hpp>

#include <iosfwd>
#include <iterator>
#include <memory>
#include <string>
#include <string_view>
#include <typeinfo>

namespace sluice::detail {

std::string type_name(const std::type_info& type);
std::string print_number(double number);
std::string print_to_stream(const void* value, void (*print)(std::ostream&, const void*));

/// A value as text for logs and test failures. A type with no `operator<<` shows as its name, unless
/// `Printer::print` takes it.
template <class Printer = void, class T>
std::string print(const T& value) {
  if constexpr (std::is_convertible_v<const T&, std::string_view>) {
    return std::string(std::string_view(value));
  } else if constexpr (std::is_same_v<T, bool>) {
    return value ? "true" : "false";
  } else if constexpr (std::is_same_v<T, char>) {
    return std::string(1, value);
  } else if constexpr (std::is_integral_v<T>) {
    return std::to_string(value);
  } else if constexpr (std::is_floating_point_v<T>) {
    return print_number(static_cast<double>(value));
  } else if constexpr (is_instance_of<T, std::optional>) {
    return value ? print<Printer>(*value) : "none";
  } else if constexpr (!is_instance_of<T, std::unique_ptr> && requires(std::ostream& out) { operator<<(out, value); }) {
    return print_to_stream(
        &value, [](std::ostream& out, const void* erased) { operator<<(out, *static_cast<const T*>(erased)); });
  } else if constexpr (requires { Printer::print(value); }) {
    return Printer::print(value);
  } else if constexpr (std::is_enum_v<T>) {
    return std::to_string(std::to_underlying(value));
  } else if constexpr (requires { std::begin(value) != std::end(value); }) {
    std::string text;
    const char* separator = "";
    for (const auto& element : value) text += std::exchange(separator, ", ") + print<Printer>(element);
    return '[' + text + ']';
  } else if constexpr (is_instance_of<T, std::pair> || is_instance_of<T, std::tuple>) {
    std::string text;
    const char* separator = "";
    std::apply([&](const auto&... parts) { ((text += std::exchange(separator, ", ") + print<Printer>(parts)), ...); },
               value);
    return '(' + text + ')';
  } else {
    return type_name(typeid(T));
  }
}

}  // namespace sluice::detail
