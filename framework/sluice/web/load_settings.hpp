#pragma once

#include <sluice/web/detail/settings/describe.hpp>
#include <sluice/web/detail/settings/server_settings.hpp>
#include <sluice/web/validation.hpp>

namespace sluice {

namespace detail {

template <class T>
SettingsTarget settings_target(T& settings) {
  static_assert(json::Record<T>, "an app's settings must be a plain struct");
  return {describe_setting(settings), [&settings] { return validate(settings); }};
}

/// Leaves it to the caller to log `warnings`.
std::optional<int> load_settings(int argc, char** argv, const std::vector<SettingsTarget>& targets,
                                 std::vector<std::string>& warnings);
std::optional<int> load_settings(int argc, char** argv, const std::vector<SettingsTarget>& targets);

}  // namespace detail

/// Fills structs, ServerSettings or your own, as `serve()` does: from the YAML file that `--config` names, then from
/// `SLUICE_` variables, then from flags. If it has printed help or errors instead, it gives the status to exit with.
template <class... Settings>
[[nodiscard]] std::optional<int> load_settings(int argc, char** argv, Settings&... settings) {
  return detail::load_settings(argc, argv, {detail::settings_target(settings)...});
}

}  // namespace sluice
