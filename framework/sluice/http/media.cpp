#include <sluice/http/media.hpp>

#include <sluice/http/text.hpp>

#include <algorithm>
#include <charconv>
#include <compare>

namespace sluice::media {
namespace {

using http::equals_ignoring_case;

/// How much an Accept header likes a type. Naming it outright beats a wildcard of the same quality.
struct Liking {
  double quality = 0;
  int precision = -1;
  auto operator<=>(const Liking&) const = default;
};

Liking liking(std::string_view accept, std::string_view type) {
  Liking most_precise;
  while (!accept.empty()) {
    const std::string_view range = http::take_item(accept, ',');
    const std::string_view name = essence(range);
    const int precision = name.starts_with('*') ? 0 : (name.ends_with('*') ? 1 : 2);
    if (precision <= most_precise.precision || !includes(name, type)) continue;
    most_precise = {quality(range), precision};
  }
  return most_precise;
}

}  // namespace

std::string_view essence(std::string_view type) noexcept { return http::trim(http::take_until(type, ';')); }

std::optional<std::string_view> parameter(std::string_view type, std::string_view name) noexcept {
  http::take_until(type, ';');
  while (!type.empty()) {
    std::string_view value = http::take_item(type, ';');
    if (!equals_ignoring_case(http::trim(http::take_until(value, '=')), name)) continue;
    return http::unquoted(http::trim(value));
  }
  return std::nullopt;
}

double quality(std::string_view item) noexcept {
  double value = 1;
  if (const auto q = parameter(item, "q")) std::from_chars(q->data(), q->data() + q->size(), value);
  return value > 0 ? std::min(value, 1.0) : 0;
}

bool is(std::string_view type, std::string_view expected) noexcept {
  return equals_ignoring_case(essence(type), essence(expected));
}

bool is_json(std::string_view type) noexcept {
  const std::string_view name = essence(type);
  const std::size_t plus = name.rfind('+');
  return plus == std::string_view::npos ? is(name, json) : equals_ignoring_case(name.substr(plus), "+json");
}

bool is_ndjson(std::string_view type) noexcept {
  return is(type, ndjson) || is(type, "application/ndjson") || is(type, "application/jsonl");
}

bool includes(std::string_view range, std::string_view type) noexcept {
  range = essence(range);
  if (range == "*/*" || range == "*") return true;
  if (!range.ends_with("/*")) return is(range, type) || (is_ndjson(range) && is_ndjson(type));
  range.remove_suffix(1);
  return equals_ignoring_case(range, essence(type).substr(0, range.size()));
}

std::optional<std::size_t> negotiate(std::string_view accept, std::span<const std::string_view> offers) noexcept {
  if (http::trim(accept).empty()) accept = "*/*";
  std::optional<std::size_t> chosen;
  Liking best;
  for (std::size_t index = 0; index < offers.size(); ++index) {
    const Liking liked = liking(accept, offers[index]);
    if (liked.quality > 0 && liked > best) {
      best = liked;
      chosen = index;
    }
  }
  return chosen;
}

}  // namespace sluice::media
