#include <sluice/webtest/detail/json_path.hpp>

#include <charconv>
#include <stdexcept>

namespace sluice::test::detail {
namespace {

using Matches = std::vector<const json::Value*>;

struct Selector {
  enum class Kind : std::uint8_t { member, index, all };

  Kind kind;
  std::string_view name;
  std::int64_t index = 0;
};

[[noreturn]] void throw_bad_path() {
  throw std::invalid_argument(
      "a JSON path is $ followed by .name, ['name'], [0], [-1] or [*], and may end with .length()");
}

std::string_view take_through(std::string_view& text, std::string_view end) {
  const std::size_t size = text.find(end);
  if (size == std::string_view::npos) throw_bad_path();
  const std::string_view taken = text.substr(0, size);
  text.remove_prefix(size + end.size());
  return taken;
}

Selector take_selector(std::string_view& path) {
  const char opening = path.front();
  path.remove_prefix(1);
  if (opening == '.') {
    const std::string_view name = path.substr(0, path.find_first_of(".["));
    if (name.empty() || name.ends_with(')')) throw_bad_path();
    path.remove_prefix(name.size());
    return {name == "*" ? Selector::Kind::all : Selector::Kind::member, name};
  }
  if (opening != '[') throw_bad_path();
  if (path.starts_with('\'') || path.starts_with('"')) {
    const std::string closing{path.front(), ']'};
    path.remove_prefix(1);
    return {Selector::Kind::member, take_through(path, closing)};
  }
  const std::string_view inside = take_through(path, "]");
  if (inside == "*") return {Selector::Kind::all};
  Selector selector{Selector::Kind::index};
  const auto [end, failure] = std::from_chars(inside.data(), inside.data() + inside.size(), selector.index);
  if (failure != std::errc() || end != inside.data() + inside.size()) throw_bad_path();
  return selector;
}

void add_matches(const Selector& selector, const json::Value& value, Matches& matches) {
  if (selector.kind == Selector::Kind::member) {
    if (value.contains(selector.name)) matches.push_back(&value[selector.name]);
  } else if (selector.kind == Selector::Kind::index) {
    const auto size = static_cast<std::int64_t>(value.is_array() ? value.size() : 0);
    const std::int64_t index = selector.index < 0 ? size + selector.index : selector.index;
    if (index >= 0 && index < size) matches.push_back(&value[static_cast<std::size_t>(index)]);
  } else if (value.is_array()) {
    for (const json::Value& element : value.as_array()) matches.push_back(&element);
  } else if (value.is_object()) {
    for (const auto& member : value.as_object()) matches.push_back(&member.second);
  }
}

}  // namespace

Selection select(const json::Value& document, std::string_view path) {
  constexpr std::string_view length = ".length()";
  if (!path.starts_with('$')) throw_bad_path();
  if (path.ends_with(length)) {
    const std::optional<json::Value> found = select(document, path.substr(0, path.size() - length.size())).value;
    if (!found || !(found->is_array() || found->is_object())) return {};
    return {json::Value(found->size()), true};
  }
  path.remove_prefix(1);
  Matches matches{&document};
  bool has_wildcard = false;
  while (!path.empty()) {
    const Selector selector = take_selector(path);
    has_wildcard = has_wildcard || selector.kind == Selector::Kind::all;
    for (const json::Value* value : std::exchange(matches, {})) add_matches(selector, *value, matches);
  }
  if (!has_wildcard) return matches.empty() ? Selection{} : Selection{*matches.front(), true};
  json::Array all;
  for (const json::Value* value : matches) all.push_back(*value);
  return {json::Value(std::move(all)), !matches.empty()};
}

}  // namespace sluice::test::detail
