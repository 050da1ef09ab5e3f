#pragma once

#include <sluice/web/detail/schema.hpp>

#include <cstdint>

// What a handler's types say about its route, for the checks at start-up and for OpenAPI.
namespace sluice::detail {

struct ParameterInfo {
  enum class Place : std::uint8_t { unknown, path, query, header, cookie, query_struct, form, body, body_stream };

  constexpr bool reads_body() const noexcept { return place >= Place::form; }

  Place place = Place::unknown;
  std::string_view name;
  SchemaOf schema = nullptr;
};

struct ResultInfo {
  enum class Kind : std::uint8_t { unknown, nothing, text, value, stream, events };

  Kind kind = Kind::unknown;
  /// Of the value, of a stream's element, or of an event's data.
  SchemaOf schema = nullptr;
  bool may_be_absent = false;
  bool sets_status = false;
};

struct Signature {
  std::span<const ParameterInfo> parameters;
  ResultInfo result;
};

}  // namespace sluice::detail
