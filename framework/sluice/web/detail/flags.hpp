#pragma once

#include <sluice/web/settings.hpp>

#include <optional>

namespace sluice::detail {

/// Applies the environment, then the flags. Gives an exit status if it has printed help or an error instead.
std::optional<int> apply_flags(int argc, char** argv, ServerSettings& settings);

}  // namespace sluice::detail
