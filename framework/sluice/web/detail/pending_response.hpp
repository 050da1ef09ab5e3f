#pragma once

#include <sluice/web/handler.hpp>

namespace sluice::detail {

/// Subscribes to a handler's result, under the current Context, and sends what comes of it.
/// If the client leaves, GET and HEAD are cancelled at once; other methods get time to finish their writes.
void respond_when_ready(ServerRequest request, Source result) noexcept;

}  // namespace sluice::detail
