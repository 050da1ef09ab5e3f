#pragma once

#include <sluice/web/detail/settings/setting.hpp>

// What a setting is called in each source.
namespace sluice::detail {

inline constexpr std::string_view variable_prefix = "SLUICE_";

/// A setting that a variable or a flag can give: anything but a group.
struct NamedSetting {
  const Setting* setting;
  /// As in `limits.max_body`.
  std::string path;
  /// As in `--limits.max-body`.
  std::string flag;
  /// As in `SLUICE_LIMITS_MAX_BODY`.
  std::string variable;
};

std::vector<NamedSetting> name_settings(const Setting& group);

/// The paths of all that is in a group, inner groups included.
std::vector<std::string> setting_paths(const Setting& group);

std::string join_path(const std::string& outer, std::string_view name);

/// `; did you mean X?` for the one of `known` that `unknown` is a near miss of, or else nothing.
std::string suggestion(std::string_view unknown, const std::vector<std::string>& known);

}  // namespace sluice::detail
