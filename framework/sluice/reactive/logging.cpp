#include <sluice/reactive/logging.hpp>

#include <cstdio>
#include <mutex>
#include <string>

namespace sluice::logging {
namespace {

struct Destination {
  std::mutex mutex;
  Sink sink;
};

Destination& destination() {
  // Never destroyed: workers still log while statics are being torn down.
  static auto* const shared = new Destination;
  return *shared;
}

/// Keeps users' text from starting a new line or steering a terminal.
std::string escape_controls(std::string_view text) {
  constexpr std::string_view hex = "0123456789abcdef";
  const auto is_c1_control = [text](std::size_t at) {
    return text[at] == '\xc2' && at + 1 < text.size() && (static_cast<unsigned char>(text[at + 1]) & 0xe0) == 0x80;
  };
  std::string line;
  line.reserve(text.size());
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool c1 = is_c1_control(at);
    if (c1) ++at;
    const auto byte = static_cast<unsigned char>(text[at]);
    if (byte == '\n') {
      line += "\\n";
    } else if (byte == '\r') {
      line += "\\r";
    } else if (c1 || byte < 0x20 || byte == 0x7f) {
      line += {'\\', 'x', hex[byte >> 4], hex[byte & 0xf]};
    } else {
      line += text[at];
    }
  }
  return line;
}

Sink current_sink() {
  const std::lock_guard lock(destination().mutex);
  return destination().sink;
}

void write_to_standard_error(Level level, const char* line) {
  std::fprintf(stderr, "[%s] %s\n", std::string(name(level)).c_str(), line);
}

}  // namespace

Sink set_sink(Sink sink) {
  const std::lock_guard lock(destination().mutex);
  return std::exchange(destination().sink, std::move(sink));
}

void write(Level level, std::string_view text) noexcept {
  const std::string line = escape_controls(text);
  const Sink sink = current_sink();
  if (!sink) return write_to_standard_error(level, line.c_str());
  try {
    sink(level, line);
  } catch (...) {
    write_to_standard_error(Level::error, ("the log sink threw on: " + line).c_str());
  }
}

std::string_view name(Level level) noexcept {
  constexpr std::string_view names[] = {"debug", "info", "warning", "error"};
  return names[static_cast<int>(level)];
}

}  // namespace sluice::logging
