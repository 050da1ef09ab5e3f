#pragma once

#include <string>
#include <vector>

namespace sluice::detail {

struct Flag {
  /// With its dashes.
  std::string name;
  /// Empty for a switch, which takes a value only after `=`.
  std::string placeholder;
  std::string help;
  /// The heading that `--help` lists it under.
  std::string section;
};

struct CommandLine {
  /// For each flag, the values that it was given, in order.
  std::vector<std::vector<std::string>> values;
  std::vector<std::string> unexpected;
  /// Set if `--help` was given.
  std::string help;
};

/// `arguments` begin with the program's name. Throws std::invalid_argument for a flag that lacks its value.
CommandLine parse_command_line(const std::vector<std::string>& arguments, const std::vector<Flag>& flags,
                               const std::string& footer);

}  // namespace sluice::detail
