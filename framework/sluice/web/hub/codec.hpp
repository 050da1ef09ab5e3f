#pragma once

#include <sluice/json/parse.hpp>
#include <sluice/json/write.hpp>
#include <sluice/web/hub/entry.hpp>

// An event travels as text, in memory as well, so that a program means the same on every store.
namespace sluice::hubs {

/// A string as it is; anything else as JSON.
template <class T>
ByteBuffer encode(const T& value) {
  ByteBuffer data;
  if constexpr (std::is_convertible_v<const T&, std::string_view>) {
    data.append(std::string_view(value));
  } else {
    json::write(value, data);
  }
  return data;
}

template <class T>
struct Decoded final : detail::Counted {
  explicit Decoded(T&& read) : value(std::move(read)) {}
  const T value;
};

/// Throws json::ParseError if the entry does not hold a `T`.
template <class T>
const T& value_of(const Entry& entry) {
  const auto decode = [](std::string_view data) -> detail::Ref<const detail::Counted> {
    if constexpr (std::is_same_v<T, std::string>) {
      return detail::make_ref<Decoded<T>>(std::string(data));
    } else {
      return detail::make_ref<Decoded<T>>(json::parse<T>(data).value());
    }
  };
  return static_cast<const Decoded<T>&>(entry.decoded(decode)).value;
}

}  // namespace sluice::hubs
