#pragma once

#include <cstddef>
#include <string>

#include <sluice/json/byte_buffer.hpp>
#include <sluice/json/concepts.hpp>
#include <sluice/json/detail/writer.hpp>
#include <sluice/json/errors.hpp>

namespace sluice::json {

/// Appends `value` as one line of valid UTF-8. If it throws, with a WriteError or from a Mapping, `out` is as it was.
template <class T>
void write(const T& value, ByteBuffer& out) {
  static_assert(Writable<T>,
                "JSON cannot write this type or one inside it: use a plain struct, or specialise json::Mapping.");
  if constexpr (Writable<T>) {
    const std::size_t start = out.size();
    try {
      out.commit(detail::put(value, out.reserve(detail::room_for(value)), out));
    } catch (...) {
      out.truncate(start);
      throw;
    }
  }
}

template <class T>
std::string to_string(const T& value) {
  ByteBuffer out;
  json::write(value, out);
  return std::string(out.view());
}

}  // namespace sluice::json
