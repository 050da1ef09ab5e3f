#pragma once

#include <sluice/web.hpp>

namespace gateway {

/// Something to call: orders 1 to 100, their customers, and a student each second.
sluice::RouterFunction demo_upstream();

}  // namespace gateway
