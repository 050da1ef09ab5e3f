#pragma once

#include <sluice/web/detail/settings/setting.hpp>
#include <sluice/web/settings.hpp>

namespace sluice::detail {

SettingsTarget settings_target(ServerSettings& settings);

/// The values that a server cannot run with.
std::vector<FieldError> check_server_settings(const ServerSettings& settings);

}  // namespace sluice::detail
