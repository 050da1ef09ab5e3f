#include <sluice/data/postgres/rows.hpp>

#include <sluice/data/detail/row_block.hpp>
#include <sluice/json/iso8601.hpp>

#include <endian.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cfloat>
#include <charconv>
#include <cmath>

namespace sluice::data::postgres {
namespace {

constexpr std::string_view time_out_of_range = "a time outside the years 1 to 9999";

void put_text(ByteBuffer& block, Kind kind, std::string_view text) { put_cell(block, kind, text.size(), text); }

template <class Number>
void put_number(ByteBuffer& block, Kind kind, std::string_view text) {
  Number number = 0;
  const bool is_read = std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc();
  is_read ? put_cell(block, kind, number) : put_text(block, Kind::decimal, text);
}

/// A `real` is read as the double with the same digits, unless that would not convert back to it.
void put_float(ByteBuffer& block, std::string_view text) {
  float exact = 0;
  double same_digits = 0;
  std::from_chars(text.data(), text.data() + text.size(), exact);
  std::from_chars(text.data(), text.data() + text.size(), same_digits);
  const bool converts_back = std::abs(same_digits) <= FLT_MAX && static_cast<float>(same_digits) == exact;
  put_cell(block, Kind::real, converts_back ? same_digits : double{exact});
}

template <class Unit>
void put_time(ByteBuffer& block, Kind kind, std::string_view text) {
  const auto time = json::parse_iso8601<std::chrono::sys_time<Unit>>(text);
  if (!time) return put_text(block, Kind::unreadable, time_out_of_range);
  put_cell(block, kind, static_cast<std::int64_t>(time->time_since_epoch().count()));
}

void put_bytes(ByteBuffer& block, std::string_view hex) {
  if (!hex.starts_with("\\x")) return put_text(block, Kind::unreadable, "bytea, while bytea_output is not hex");
  const auto value_of = [](char digit) { return digit <= '9' ? digit - '0' : digit - 'a' + 10; };
  const std::size_t size = hex.size() / 2 - 1;
  put_cell(block, Kind::bytes, size);
  char* out = block.reserve(size);
  for (std::size_t i = 2; i + 1 < hex.size(); i += 2) {
    *out++ = static_cast<char>(value_of(hex[i]) * 16 + value_of(hex[i + 1]));
  }
  block.commit(out);
}

void put_value(ByteBuffer& block, Oid type, std::string_view text) {
  switch (type) {
    case oid::boolean: return put_cell(block, Kind::boolean, std::int64_t{text == "t" ? 1 : 0});
    case oid::int2:
    case oid::int4:
    case oid::int8:
    case oid::object_id: return put_number<std::int64_t>(block, Kind::integer, text);
    case oid::float4: return put_float(block, text);
    case oid::float8: return put_number<double>(block, Kind::real, text);
    case oid::numeric: return put_text(block, Kind::decimal, text);
    case oid::bytea: return put_bytes(block, text);
    case oid::date: return put_time<std::chrono::days>(block, Kind::date, text);
    case oid::timestamp: return put_time<std::chrono::microseconds>(block, Kind::time, std::string(text) + 'Z');
    case oid::timestamptz: return put_time<std::chrono::microseconds>(block, Kind::time, text);
    default: return put_text(block, Kind::text, text);
  }
}

bool has_known_binary_form(Oid type) noexcept {
  constexpr std::array known{oid::boolean, oid::int2,    oid::int4,   oid::int8, oid::float8,    oid::bytea,
                             oid::text,    oid::varchar, oid::bpchar, oid::date, oid::timestamp, oid::timestamptz};
  return std::ranges::contains(known, type);
}

/// `bytes` has the size of an Integer.
template <class Integer>
std::int64_t from_network(std::string_view bytes) noexcept {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes.data(), sizeof(Integer));
  return static_cast<std::int64_t>(be64toh(word)) >> (64 - 8 * sizeof(Integer));
}

template <class Unit>
void put_binary_time(ByteBuffer& block, Kind kind, std::int64_t since_2000) {
  using namespace std::chrono;
  constexpr sys_days epoch{days(epoch_in_days)};
  if (Unit(since_2000) < sys_days(1y / 1 / 1) - epoch || Unit(since_2000) >= sys_days(10000y / 1 / 1) - epoch) {
    return put_text(block, Kind::unreadable, time_out_of_range);
  }
  put_cell(block, kind, static_cast<std::int64_t>((epoch + Unit(since_2000)).time_since_epoch().count()));
}

void put_binary_value(ByteBuffer& block, Oid type, std::string_view bytes) {
  switch (type) {
    case oid::boolean: return put_cell(block, Kind::boolean, from_network<std::int8_t>(bytes));
    case oid::int2: return put_cell(block, Kind::integer, from_network<std::int16_t>(bytes));
    case oid::int4: return put_cell(block, Kind::integer, from_network<std::int32_t>(bytes));
    case oid::int8: return put_cell(block, Kind::integer, from_network<std::int64_t>(bytes));
    case oid::float8: return put_cell(block, Kind::real, std::bit_cast<double>(from_network<std::int64_t>(bytes)));
    case oid::bytea: return put_text(block, Kind::bytes, bytes);
    case oid::date: return put_binary_time<std::chrono::days>(block, Kind::date, from_network<std::int32_t>(bytes));
    case oid::timestamp:
    case oid::timestamptz:
      return put_binary_time<std::chrono::microseconds>(block, Kind::time, from_network<std::int64_t>(bytes));
    default: return put_text(block, Kind::text, bytes);
  }
}

}  // namespace

void Shape::fit(const PGresult& result) {
  const int width = PQnfields(&result);
  bool fits = columns && std::ssize(types) == width;
  for (int i = 0; fits && i < width; ++i) {
    fits = types[i] == PQftype(&result, i) && columns->names[i] == PQfname(&result, i);
  }
  if (fits) return;
  std::vector<std::string> names;
  types.clear();
  for (int i = 0; i < width; ++i) {
    names.emplace_back(PQfname(&result, i));
    types.push_back(PQftype(&result, i));
  }
  columns = make_ref<Columns>(std::move(names));
}

bool Shape::has_binary_form() const noexcept { return std::all_of(types.begin(), types.end(), has_known_binary_form); }

void Rows::append(const Shape& shape, const PGresult& result, int count) {
  const auto width = static_cast<int>(shape.types.size());
  const bool is_binary = PQbinaryTuples(&result) != 0;
  if (!columns_) columns_ = shape.columns;
  for (int row = 0; row < count; ++row) {
    for (int column = 0; column < width; ++column) {
      const auto length = static_cast<std::size_t>(PQgetlength(&result, row, column));
      if (length == 0 && PQgetisnull(&result, row, column) != 0) {
        put_null(block_);
      } else if (is_binary) {
        put_binary_value(block_, shape.types[column], {PQgetvalue(&result, row, column), length});
      } else {
        put_value(block_, shape.types[column], {PQgetvalue(&result, row, column), length});
      }
    }
  }
  size_ += static_cast<std::size_t>(count);
}

void Rows::pop(Cell* cells) noexcept {
  const char* at = block_.data() + popped_bytes_;
  for (std::size_t i = 0, width = columns_->names.size(); i < width; ++i) at = take_cell(at, cells[i]);
  popped_bytes_ = static_cast<std::size_t>(at - block_.data());
  --size_;
}

}  // namespace sluice::data::postgres
