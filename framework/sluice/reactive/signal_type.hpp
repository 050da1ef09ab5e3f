#pragma once

namespace sluice {

/// The kind of a Signal, or how a subscription ended, as told to `do_finally`.
enum class SignalType { on_next, on_complete, on_error, cancel };

}  // namespace sluice
