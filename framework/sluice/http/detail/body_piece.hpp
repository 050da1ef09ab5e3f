#pragma once

#include <cstddef>

namespace sluice::http {

/// The most of a request's body that its reader is given at once, however much has arrived.
inline constexpr std::size_t largest_body_piece = std::size_t{64} * 1024;

}  // namespace sluice::http
