#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace sluice::detail {

/// What a file, a variable or a flag gives for a setting.
struct Given {
  enum class Kind { nothing, text, list, map };

  Kind kind = Kind::nothing;
  std::string text;
  /// A list's elements, or a map's values.
  std::vector<Given> children;
  /// What it is called in its map.
  std::string key;
  /// From 1; zero outside a file.
  int line = 0;
  /// Whether it starts on a later line than its key.
  bool is_below_key = false;
};

struct YamlError : std::runtime_error {
  YamlError(const std::string& reason, int at) : std::runtime_error(reason), line(at) {}

  /// From 1; zero for the document as a whole.
  int line;
};

/// Both throw YamlError.
Given parse_yaml(const std::string& text);
Given read_yaml_file(const std::string& path);

}  // namespace sluice::detail
