#pragma once

#include <sluice/reactive/detail/untyped.hpp>

namespace sluice::detail {

// Each of these gives a callback for a flattening operator. It keeps an element while the source that `ask` makes
// of it runs with unbounded demand.

/// Emits the element once that source has completed.
SourceFor after_consulting(Site site, SourceFor ask);
/// Emits the element if that source's first is `true`.
SourceFor if_approved(Site site, SourceFor ask);
/// Emits what `combine` makes of the element and that source's only one.
SourceFor with_answer(Site site, SourceFor ask, Combine combine);

}  // namespace sluice::detail
