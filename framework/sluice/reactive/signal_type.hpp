#pragma once

namespace sluice {

/// How a subscription ended, as told to `do_finally`.
enum class SignalType { on_complete, on_error, cancel };

}  // namespace sluice
