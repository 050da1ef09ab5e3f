#pragma once

#include <sluice/reactive/detail/function.hpp>

#include <string_view>

/// The log that Sluice and its apps write to. Safe from any thread.
namespace sluice::logging {

enum class Level { debug, info, warning, error };

/// Receives each line, with control characters already escaped. It is called from any thread, loops included.
using Sink = detail::Function<void(Level, std::string_view)>;

/// Sends later lines to `sink`, or to standard error if it is empty. Returns the sink that it replaces.
Sink set_sink(Sink sink);

void write(Level level, std::string_view text) noexcept;

inline void debug(std::string_view text) noexcept { write(Level::debug, text); }
inline void info(std::string_view text) noexcept { write(Level::info, text); }
inline void warning(std::string_view text) noexcept { write(Level::warning, text); }
inline void error(std::string_view text) noexcept { write(Level::error, text); }

std::string_view name(Level level) noexcept;

}  // namespace sluice::logging
