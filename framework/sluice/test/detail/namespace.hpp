#pragma once

namespace sluice::detail {}

/// Inside `sluice::test`, `detail::` finds the reactive layer's internals as well as this layer's.
namespace sluice::test::detail {
using namespace sluice::detail;
}
