#pragma once

#include <sluice/http/text.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sluice::http {

/// Whether every `%` is followed by two hexadecimal digits.
bool has_valid_escapes(std::string_view text) noexcept;

/// Escapes every byte that is not one of `kept`.
std::string percent_encode(std::string_view text, const CharacterSet& kept);

/// Decodes once. A `%` that starts no escape stays as it is.
std::string decode_path_segment(std::string_view text);
/// The same, with `+` as a space.
std::string decode_query_text(std::string_view text);

/// Removes and returns the next segment, still encoded. Empty segments do not count, so an empty result is the end.
inline std::string_view take_segment(std::string_view& path) noexcept {
  std::size_t start = 0;
  while (start < path.size() && path[start] == '/') ++start;
  std::size_t end = start;
  while (end < path.size() && path[end] != '/') ++end;
  const std::string_view segment(path.data() + start, end - start);
  path.remove_prefix(end);
  return segment;
}

/// The decoded names and values of a query or a URL-encoded form, in order.
std::vector<std::pair<std::string, std::string>> parse_query(std::string_view query);

/// Removes pairs from `query` up to the next one called `name`, and returns its decoded value, which may lie in
/// `storage`.
std::optional<std::string_view> take_query_value(std::string_view& query, std::string_view name, std::string& storage);

}  // namespace sluice::http
