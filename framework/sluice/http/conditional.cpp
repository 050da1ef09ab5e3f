#include <sluice/http/conditional.hpp>

#include <sluice/http/date.hpp>
#include <sluice/http/text.hpp>

#include <charconv>
#include <limits>

namespace sluice::http {
namespace {

enum class Comparison : bool { strong, weak };

bool lists_tag(std::string_view tags, std::string_view etag, Comparison comparison) {
  while (!tags.empty()) {
    std::string_view tag = take_item(tags, ',');
    if (comparison == Comparison::weak && tag.starts_with("W/")) tag.remove_prefix(2);
    if (tag == etag || tag == "*") return true;
  }
  return false;
}

/// Whether the client's copy is current, by its tags or else by its date. Nothing if it gives neither.
std::optional<bool> is_unchanged(HeaderView request, std::string_view tags_header, std::string_view date_header,
                                 Comparison comparison, const Representation& whole) {
  if (request.contains(tags_header)) return lists_tag(request.joined(tags_header), whole.etag, comparison);
  const std::optional<std::time_t> date = parse_date(request.find(date_header).value_or(""));
  return date ? std::optional(whole.modified <= *date) : std::nullopt;
}

/// A number too large to hold is past the end of anything.
std::optional<std::uint64_t> parse_position(std::string_view digits) {
  std::uint64_t position = std::numeric_limits<std::uint64_t>::max();
  const char* end = digits.data() + digits.size();
  if (digits.empty() || std::from_chars(digits.data(), digits.data() + digits.size(), position).ptr != end)
    return std::nullopt;
  return position;
}

std::optional<Selection> select_range(std::string_view range, std::uint64_t size) {
  if (!equals_ignoring_case(trim(take_until(range, '=')), "bytes") || !range.contains('-')) {
    return std::nullopt;
  }
  const std::string_view from = trim(take_until(range, '-'));
  const std::string_view to = trim(range);
  const std::optional<std::uint64_t> last = to.empty() ? std::numeric_limits<std::uint64_t>::max() : parse_position(to);
  if (!last) return std::nullopt;
  if (from.empty()) {
    if (to.empty() || size == 0) return std::nullopt;
    const std::uint64_t suffix = std::min(*last, size);
    return suffix == 0 ? Selection{416} : Selection{206, size - suffix, suffix};
  }
  const std::optional<std::uint64_t> first = parse_position(from);
  if (!first || *first > *last) return std::nullopt;
  return *first >= size ? Selection{416} : Selection{206, *first, std::min(*last, size - 1) - *first + 1};
}

}  // namespace

Selection select_bytes(HttpMethod method, HeaderView request, const Representation& whole) {
  const Selection all{200, 0, whole.size};
  if (!is_get_or_head(method)) return all;
  if (is_unchanged(request, "if-match", "if-unmodified-since", Comparison::strong, whole) == false) return {412};
  if (is_unchanged(request, "if-none-match", "if-modified-since", Comparison::weak, whole) == true) return {304};
  const std::optional<std::string_view> range = request.find("range");
  if (!range || method != HttpMethod::GET) return all;
  const std::optional<std::string_view> version = request.find("if-range");
  if (version && version != whole.etag && parse_date(*version) != whole.modified) return all;
  return select_range(*range, whole.size).value_or(all);
}

}  // namespace sluice::http
