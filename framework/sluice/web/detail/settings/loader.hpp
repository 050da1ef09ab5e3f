#pragma once

#include <sluice/web/detail/settings/setting.hpp>

namespace sluice::detail {

struct SettingSources {
  /// The program's name comes first.
  std::vector<std::string> arguments;
  /// Each as in `NAME=value`.
  std::vector<std::string> environment;
};

struct SettingsReport {
  /// Set if `--help` was given, and then nothing was filled.
  std::string help;
  std::vector<std::string> errors;
  std::vector<std::string> warnings;
};

/// Fills the targets from the file that the sources name, then their variables, then their flags.
/// Throws std::logic_error if two settings have one name.
SettingsReport fill_settings(const std::vector<SettingsTarget>& targets, const SettingSources& sources);

}  // namespace sluice::detail
