#pragma once

#include <sluice/reactive/detail/recipe.hpp>

namespace sluice::detail {

// Both act at the first element or the completion of `other`, and fail if it does. Demand passes through to `source`.

Source take_until_other(Site site, Source source, Source other);

/// Asks for one more element for each that it discards.
Source skip_until_other(Site site, Source source, Source other);

}  // namespace sluice::detail
