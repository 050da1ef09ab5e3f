#pragma once

#include <sluice/reactive/detail/recipe.hpp>

namespace sluice::http {

/// The chunks of a gzip body, decompressed a small piece at a time as they are asked for. Damaged or unfinished
/// input fails with a ResponseStatusException.
detail::Source gunzip(detail::Site site, detail::Source chunks);

}  // namespace sluice::http
