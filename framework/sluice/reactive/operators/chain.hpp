#pragma once

#include <sluice/reactive/operators/concat.hpp>

namespace sluice::detail {

/// `join` of `first` and `last`, for `concat_with` and `merge_with`. If `first` was made by the same `join`, all
/// their sources are joined at once, so a chain built in a loop costs no stack and no time per element.
Source chain(Site site, Source first, Source last, Source (*join)(Site, Sources));

}  // namespace sluice::detail
