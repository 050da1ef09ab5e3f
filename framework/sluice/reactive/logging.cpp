#include <sluice/reactive/logging.hpp>

#include <sluice/reactive/detail/printing.hpp>

#include <atomic>
#include <cstdio>
#include <mutex>
#include <string>

namespace sluice::logging {
namespace {

struct Destination {
  std::mutex mutex;
  Formatter formatter;
  Sink sink;
};

constinit std::atomic<Level> lowest_level = Level::info;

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

/// Quotes a value that would otherwise read as more than one field.
void append_field(std::string_view name, std::string_view value, std::string& line) {
  line.append(" ").append(name) += '=';
  if (!value.empty() && value.find_first_of(" \"=\\") == std::string_view::npos) {
    line += value;
    return;
  }
  line += '"';
  for (const char c : value) line.append(c == '"' || c == '\\' ? "\\" : "") += c;
  line += '"';
}

void write_to_standard_error(Level level, const char* line) {
  std::fprintf(stderr, "[%s] %s\n", std::string(name(level)).c_str(), line);
}

}  // namespace

Sink set_sink(Sink sink) {
  const std::lock_guard lock(destination().mutex);
  return std::exchange(destination().sink, std::move(sink));
}

Formatter set_formatter(Formatter formatter) {
  const std::lock_guard lock(destination().mutex);
  return std::exchange(destination().formatter, std::move(formatter));
}

Level set_level(Level lowest) noexcept { return lowest_level.exchange(lowest); }

Field::Field(std::string_view key, double number)
    : name(key), value(detail::print_number(number)), is_number(__builtin_isfinite(number) != 0) {}

std::string to_text(const Record& record) {
  std::string line(record.message);
  for (const Field& field : record.fields) append_field(field.name, field.value, line);
  if (record.trace != nullptr) {
    append_field("request_id", record.trace->request_id(), line);
    append_field("trace_id", record.trace->trace_id(), line);
  }
  return escape_controls(line);
}

void write(Level level, std::string_view message, Fields fields) noexcept {
  if (level < lowest_level.load(std::memory_order_relaxed)) return;
  std::unique_lock lock(destination().mutex);
  const Formatter formatter = destination().formatter;
  const Sink sink = destination().sink;
  lock.unlock();
  const Record record{level, message, fields, TraceContext::current()};
  try {
    const std::string line = formatter ? formatter(record) : to_text(record);
    if (!sink) return write_to_standard_error(level, line.c_str());
    sink(level, line);
  } catch (...) {
    write_to_standard_error(Level::error, ("the log's formatter or sink threw on: " + to_text(record)).c_str());
  }
}

std::string_view name(Level level) noexcept {
  constexpr std::string_view names[] = {"debug", "info", "warning", "error"};
  return names[static_cast<int>(level)];
}

}  // namespace sluice::logging
