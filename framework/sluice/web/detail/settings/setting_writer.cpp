#include <sluice/web/detail/settings/setting_writer.hpp>

#include <sluice/http/text.hpp>
#include <sluice/web/detail/settings/names.hpp>

namespace sluice::detail {
namespace {

std::string_view without_spaces(std::string_view text) {
  while (text.ends_with('\n') || text.ends_with('\r')) text.remove_suffix(1);
  return http::trim(text);
}

/// One key for all the ways to write a path. What is in brackets is exact.
std::string origin_key(std::string_view path) {
  std::string key;
  while (!path.empty()) {
    key += plain_spelling(http::take_until(path, '['));
    key.append("[").append(http::take_until(path, ']')).append("]");
  }
  return key;
}

std::string what_was_given(const Given& given) {
  switch (given.kind) {
    case Given::Kind::text: return http::in_quotes(given.text);
    case Given::Kind::list: return "a list";
    case Given::Kind::map: return "names with values";
    default: return "nothing";
  }
}

/// `a, b` as a list.
Given split_at_commas(std::string_view text, int line) {
  Given list{.kind = Given::Kind::list, .line = line};
  while (!text.empty()) {
    const std::string_view item = without_spaces(http::take_until(text, ','));
    if (!item.empty()) list.children.push_back({.kind = Given::Kind::text, .text = std::string(item), .line = line});
  }
  return list;
}

/// One text of a variable or a flag. What has a structure of its own is written as YAML.
Given given_in_text(const Setting& setting, const std::string& text) {
  if (setting.kind == Setting::Kind::value) return {.kind = Given::Kind::text, .text = text};
  const std::string_view bare = without_spaces(text);
  const bool is_bracketed = bare.starts_with('[') && bare.ends_with(']');
  return setting.has_plain_elements && !is_bracketed ? split_at_commas(bare, 0) : parse_yaml(text);
}

}  // namespace

void SettingWriter::write_file(const std::string& file) {
  source_ = file;
  in_file_ = true;
  try {
    write(root_, {}, read_yaml_file(file));
  } catch (const YamlError& failure) {
    refuse(failure.line, {}, failure.what());
  }
}

void SettingWriter::write_texts(const std::string& source, const Setting& setting, const std::string& path,
                                const std::vector<std::string>& texts) {
  source_ = source;
  in_file_ = false;
  try {
    Given all;
    for (const std::string& text : texts) {
      Given given = given_in_text(setting, text);
      if (all.kind == given.kind && given.kind != Given::Kind::text) {
        all.children.insert(all.children.end(), given.children.begin(), given.children.end());
      } else {
        all = std::move(given);
      }
    }
    write(setting, path, all);
  } catch (const YamlError& failure) {
    refuse(0, {}, failure.what());
  }
}

void SettingWriter::refuse(const FieldError& error) {
  const auto origin = origins_.find(origin_key(error.field));
  errors.push_back((origin != origins_.end() ? origin->second.place + ": " : "") + error.field + ": " + error.message);
}

void SettingWriter::write(const Setting& setting, const std::string& path, const Given& given) {
  // Only a group may be given in pieces.
  if (setting.kind != Setting::Kind::group) {
    Origin& origin = origins_[origin_key(path)];
    if (origin.source == source_) {
      return refuse(given.line, path, in_file_ ? "already set on line " + std::to_string(origin.line) : "set twice");
    }
    origin = {source_, place(given.line), given.line};
  }
  if (given.kind == Given::Kind::nothing && setting.unset) return setting.unset();
  try {
    if (setting.kind == Setting::Kind::value) return write_value(setting, path, given);
    if (setting.kind == Setting::Kind::group) return write_members(setting, path, given);
    write_elements(setting, path, given);
  } catch (const std::exception& failure) {
    refuse(given.line, path, failure.what());
  }
}

void SettingWriter::write_value(const Setting& setting, const std::string& path, const Given& given) {
  if (given.kind != Given::Kind::text)
    return refuse(given.line, path, "expected a value, but got " + what_was_given(given));
  setting.assign(setting.is_text ? given.text : without_spaces(given.text));
}

void SettingWriter::write_elements(const Setting& setting, const std::string& path, const Given& given) {
  if (given.kind == Given::Kind::text && setting.has_plain_elements) {
    // YAML joins such lines into one text.
    if (given.is_below_key) return refuse(given.line, path, "start each item of the list with a dash and a space");
    return write_elements(setting, path, split_at_commas(given.text, given.line));
  }
  const bool is_list = setting.kind == Setting::Kind::list;
  if (given.kind != Given::Kind::nothing && given.kind != (is_list ? Given::Kind::list : Given::Kind::map)) {
    return refuse(given.line, path,
                  (is_list ? "expected a list, but got " : "expected `name: value`, but got ") + what_was_given(given));
  }
  setting.begin();
  std::size_t index = 0;
  for (const Given& child : given.children) {
    const std::string inner = path + '[' + (is_list ? std::to_string(index++) : child.key) + ']';
    setting.add(child.key, [&](const Setting& element) { write(element, inner, child); });
  }
}

void SettingWriter::write_members(const Setting& group, const std::string& path, const Given& given) {
  if (given.kind == Given::Kind::nothing) return;
  if (given.kind != Given::Kind::map) {
    return refuse(given.line, path, "expected `name: value`, but got " + what_was_given(given));
  }
  group.begin();
  for (const Given& child : given.children) {
    const std::string inner = join_path(path, child.key);
    if (const Setting* member = group.find(child.key)) {
      write(*member, inner, child);
    } else if (child.key.starts_with("\xc2\xa0")) {
      refuse(child.line, {}, "this line is indented with no-break spaces; use plain ones");
    } else if (path.contains('[')) {
      refuse(child.line, inner, "unknown setting" + suggestion(child.key, setting_paths(group)));
    } else {
      refuse(child.line, inner, "unknown setting" + suggestion(inner, setting_paths(root_)));
    }
  }
}

std::string SettingWriter::place(int line) const {
  return in_file_ && line > 0 ? source_ + ':' + std::to_string(line) : source_;
}

void SettingWriter::refuse(int line, const std::string& path, const std::string& reason) {
  // A variable or a flag already names its setting.
  const bool is_named = path.empty() || (!in_file_ && !path.contains('['));
  errors.push_back(place(line) + ": " + (is_named ? "" : path + ": ") + reason);
}

}  // namespace sluice::detail
