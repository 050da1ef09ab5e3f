#pragma once

#include <sluice/reactive/detail/function.hpp>
#include <sluice/reactive/trace_context.hpp>

#include <concepts>
#include <initializer_list>
#include <string>
#include <string_view>

/// The log that Sluice and its apps write to. Safe from any thread.
namespace sluice::logging {

enum class Level { debug, info, warning, error };

/// A named value beside a message: `key=value` in text, and a member in JSON.
struct Field {
  Field(std::string_view key, std::string_view text) : name(key), value(text) {}
  Field(std::string_view key, std::integral auto number) : name(key), value(std::to_string(number)), is_number(true) {}
  Field(std::string_view key, double number);

  std::string_view name;
  std::string value;
  bool is_number = false;
};

using Fields = std::initializer_list<Field>;

/// The current request's id and trace id are added, if the `tracing()` filter has set them.
void write(Level level, std::string_view message, Fields fields = {}) noexcept;

inline void debug(std::string_view message, Fields fields = {}) noexcept { write(Level::debug, message, fields); }
inline void info(std::string_view message, Fields fields = {}) noexcept { write(Level::info, message, fields); }
inline void warning(std::string_view message, Fields fields = {}) noexcept { write(Level::warning, message, fields); }
inline void error(std::string_view message, Fields fields = {}) noexcept { write(Level::error, message, fields); }

std::string_view name(Level level) noexcept;

// For whoever owns the program's log. Each returns what it replaces.

/// Drops later lines below `lowest`, which starts as `info`.
Level set_level(Level lowest) noexcept;

struct Record {
  Level level;
  std::string_view message;
  Fields fields;
  const TraceContext* trace;
};

/// The message and fields on one line, with control characters escaped.
std::string to_text(const Record& record);

/// Makes a line of each record. An empty one stands for `to_text`.
using Formatter = detail::Function<std::string(const Record&)>;
Formatter set_formatter(Formatter formatter);

/// Receives each line, on the thread that logged it, loops included. An empty one stands for standard error.
using Sink = detail::Function<void(Level, std::string_view)>;
Sink set_sink(Sink sink);

}  // namespace sluice::logging
