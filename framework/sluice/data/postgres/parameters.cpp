#include <sluice/data/postgres/parameters.hpp>

#include <endian.h>

#include <algorithm>
#include <bit>
#include <climits>

namespace sluice::data::postgres {
namespace {

/// The value's bytes on the wire. Those of a number are kept in `word`.
std::string_view wire_form(const Value& value, std::uint64_t& word) noexcept {
  const auto last_bytes = [&word](std::int64_t number, std::size_t size) {
    word = htobe64(static_cast<std::uint64_t>(number));
    return std::string_view(reinterpret_cast<const char*>(&word) + sizeof word - size, size);
  };
  switch (value.kind) {
    case Kind::null: return {};
    case Kind::boolean: return last_bytes(value.integer, 1);
    case Kind::integer: return last_bytes(value.integer, 8);
    case Kind::real: return last_bytes(std::bit_cast<std::int64_t>(value.real), 8);
    case Kind::time: return last_bytes(value.integer - epoch_in_microseconds, 8);
    case Kind::date: return last_bytes(value.integer - epoch_in_days, 4);
    default: return value.text;
  }
}

}  // namespace

Oid type_of(const Value& value) noexcept {
  switch (value.kind) {
    case Kind::boolean: return oid::boolean;
    case Kind::integer: return oid::int8;
    case Kind::real: return oid::float8;
    case Kind::bytes: return oid::bytea;
    case Kind::time: return oid::timestamptz;
    case Kind::date: return oid::date;
    default: return oid::inferred;
  }
}

void Parameters::encode(const Values& values) {
  const std::size_t size = values.size();
  types.resize(size);
  addresses.resize(size);
  lengths.resize(size);
  are_binary.resize(size);
  words.resize(size);
  for (std::size_t i = 0; i < size; ++i) {
    const std::string_view bytes = wire_form(values[i], words[i]);
    types[i] = type_of(values[i]);
    addresses[i] = bytes.data();
    // The largest int is itself too long to be sent, so a longer value fails and is never cut short.
    lengths[i] = static_cast<int>(std::min<std::size_t>(bytes.size(), INT_MAX));
    are_binary[i] = types[i] != oid::inferred ? 1 : 0;
  }
}

}  // namespace sluice::data::postgres
