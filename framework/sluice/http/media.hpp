#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

/// Media types. Comparisons ignore letter case, spacing and parameters.
namespace sluice::media {

inline constexpr std::string_view json = "application/json";
inline constexpr std::string_view ndjson = "application/x-ndjson";
inline constexpr std::string_view problem_json = "application/problem+json";
inline constexpr std::string_view event_stream = "text/event-stream";
inline constexpr std::string_view text = "text/plain; charset=utf-8";
inline constexpr std::string_view html = "text/html; charset=utf-8";
inline constexpr std::string_view form = "application/x-www-form-urlencoded";
inline constexpr std::string_view multipart_form = "multipart/form-data";
inline constexpr std::string_view octet_stream = "application/octet-stream";

/// The type without its parameters.
std::string_view essence(std::string_view type) noexcept;

/// The value of a parameter such as `charset`, without its quotes.
std::optional<std::string_view> parameter(std::string_view type, std::string_view name) noexcept;

/// The `q` parameter of one item of an Accept or Accept-Encoding header; 1 if it has none.
double quality(std::string_view item) noexcept;

bool is(std::string_view type, std::string_view expected) noexcept;
/// True of `application/json` and of any `+json` type.
bool is_json(std::string_view type) noexcept;
/// True of each name that newline-delimited JSON goes by.
bool is_ndjson(std::string_view type) noexcept;

/// Whether gzip is likely to shrink it. False of an event stream, which proxies would then hold back.
bool is_compressible(std::string_view type) noexcept;

/// The type that a file name's extension stands for; `application/octet-stream` if it is unknown.
std::string_view for_file(std::string_view name) noexcept;

/// Whether `range`, such as `text/*`, takes in `type`.
bool includes(std::string_view range, std::string_view type) noexcept;

/// The index of the offer that an Accept header likes best; the earliest among equals, or if it is empty.
std::optional<std::size_t> negotiate(std::string_view accept, std::span<const std::string_view> offers) noexcept;

}  // namespace sluice::media
