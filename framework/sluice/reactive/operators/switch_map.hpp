#pragma once

#include <sluice/reactive/detail/untyped.hpp>

namespace sluice::detail {

/// Requests all of `source`. Each element cancels the inner source of the one before, and unmet demand carries over.
Source switch_map(Site site, Source source, SourceFor inner_for);

}  // namespace sluice::detail
