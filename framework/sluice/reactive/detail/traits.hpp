#pragma once

#include <array>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

namespace sluice {

template <class T>
class Mono;
template <class T>
class Flux;

namespace detail {

/// What a value is kept as: by value, and text always as a std::string, so that nothing dangles.
template <class T, class Plain = std::decay_t<T>>
using Stored =
    std::conditional_t<std::is_same_v<Plain, const char*> || std::is_same_v<Plain, char*>, std::string, Plain>;

/// Stands in for the element type of `Mono<void>`. None is ever emitted.
struct NoValue {};

template <class T>
using Element = std::conditional_t<std::is_void_v<T>, NoValue, T>;

template <class T, template <class...> class Template>
inline constexpr bool is_instance_of = false;
template <template <class...> class Template, class... Args>
inline constexpr bool is_instance_of<Template<Args...>, Template> = true;

template <class T>
concept IsMono = is_instance_of<T, Mono>;
template <class T>
concept IsFlux = is_instance_of<T, Flux>;
template <class T>
concept Reactive = IsMono<T> || IsFlux<T>;

/// Standard containers claim to be copyable whatever they hold, so look inside them.
template <class T>
inline constexpr bool is_copyable = std::is_copy_constructible_v<T>;
template <class T>
  requires requires {
    typename T::value_type;
    typename T::allocator_type;
  }
inline constexpr bool is_copyable<T> = std::is_copy_constructible_v<T> && is_copyable<typename T::value_type>;
template <class T>
inline constexpr bool is_copyable<std::optional<T>> = is_copyable<T>;
template <class T, std::size_t Size>
inline constexpr bool is_copyable<std::array<T, Size>> = is_copyable<T>;
template <class A, class B>
inline constexpr bool is_copyable<std::pair<A, B>> = is_copyable<A> && is_copyable<B>;
template <class... Ts>
inline constexpr bool is_copyable<std::tuple<Ts...>> = (is_copyable<Ts> && ...);

}  // namespace detail
}  // namespace sluice
