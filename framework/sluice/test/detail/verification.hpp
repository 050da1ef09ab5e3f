#pragma once

#include <sluice/test/detail/script.hpp>

namespace sluice::test::detail {

/// Subscribes, and follows a script that has a last step. Returns the time that it took on the pipeline's clock.
/// Throws AssertionError, or whatever a callback threw that is not a std::exception.
Duration run_script(const Script& script, Duration timeout);

}  // namespace sluice::test::detail
