#include <sluice/web/detail/settings/names.hpp>

#include <sluice/http/text.hpp>

#include <algorithm>

namespace sluice::detail {
namespace {

template <class Visit>
void visit_settings(const Setting& group, const std::string& outer, const Visit& visit) {
  for (const Setting& member : group.members) {
    const std::string path = join_path(outer, member.name);
    visit(member, path);
    visit_settings(member, path, visit);
  }
}

constexpr bool is_small_letter(char c) { return c >= 'a' && c <= 'z'; }

NamedSetting name_setting(const Setting& setting, const std::string& path) {
  NamedSetting named{&setting, path, "--", std::string(variable_prefix)};
  char before = 0;
  for (const char c : path) {
    const char small = http::to_lower(c);
    if (small != c && is_small_letter(before)) {
      named.flag += '-';
      named.variable += '_';
    }
    named.flag += c == '_' ? '-' : small;
    named.variable += c == '.' || c == '-' ? '_' : is_small_letter(c) ? static_cast<char>(c - 'a' + 'A') : c;
    before = c;
  }
  return named;
}

/// Insertions, deletions, substitutions and swaps of neighbours.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::vector<std::size_t>> cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      cost[i][j] =
          std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost.back().back();
}

std::string_view last_part(std::string_view path) { return path.substr(path.rfind('.') + 1); }

}  // namespace

std::vector<NamedSetting> name_settings(const Setting& group) {
  std::vector<NamedSetting> named;
  visit_settings(group, {}, [&](const Setting& setting, const std::string& path) {
    if (setting.kind != Setting::Kind::group) named.push_back(name_setting(setting, path));
  });
  return named;
}

std::vector<std::string> setting_paths(const Setting& group) {
  std::vector<std::string> paths;
  visit_settings(group, {}, [&](const Setting& /*setting*/, const std::string& path) { paths.push_back(path); });
  return paths;
}

std::string join_path(const std::string& outer, std::string_view name) {
  return outer + (outer.empty() ? "" : ".") + std::string(name);
}

std::string suggestion(std::string_view unknown, const std::vector<std::string>& known) {
  const auto comparable = [](std::string_view name) {
    return plain_spelling(name.substr(name.starts_with(variable_prefix) ? variable_prefix.size() : 0, 200));
  };
  const std::string typed = comparable(unknown);
  const std::string* nearest = nullptr;
  std::size_t least = 1 + std::min<std::size_t>(3, (last_part(typed).size() + 2) / 4);
  for (const std::string& candidate : known) {
    const std::string plain = comparable(candidate);
    // The right name in the wrong group, or its beginning, is as near as one slip.
    const bool is_misplaced = last_part(typed) == last_part(plain) || (typed.size() > 3 && plain.ends_with(typed));
    const bool is_cut_short = typed.size() >= 3 && plain.starts_with(typed);
    const std::size_t distance = is_misplaced || is_cut_short ? 1 : edit_distance(typed, plain);
    if (distance < least) {
      least = distance;
      nearest = &candidate;
    }
  }
  return nearest != nullptr ? "; did you mean " + *nearest + "?" : "";
}

}  // namespace sluice::detail
