// Event streams: the decoder against a plain reading of the HTML standard, and the writer against the decoder.
#include <fuzz/oracle.hpp>

#include <sluice/http/body/event_stream_decoder.hpp>
#include <sluice/http/event_stream.hpp>
#include <sluice/http/text.hpp>
#include <sluice/json/utf8.hpp>

#include <stdexcept>

namespace fuzz::events {
namespace {

using sluice::http::EventStreamDecoder;
using Frame = EventStreamDecoder::Frame;

/// Valid UTF-8, with LF for each kind of line end.
std::string normalised(std::string_view text) {
  sluice::ByteBuffer valid;
  sluice::json::append_valid_utf8(text, valid);
  std::string lines;
  char previous = 0;
  for (const char c : valid.view()) {
    if (c != '\n' || previous != '\r') lines += c == '\r' ? '\n' : c;
    previous = c;
  }
  return lines;
}

/// What a browser acts on. A frame that has none of that has no description.
std::string describe_frame(const Frame& frame) {
  std::string text;
  if (frame.data) text += " data" + counted(*frame.data) + " event" + counted(frame.event);
  if (frame.id) text += " id" + counted(*frame.id);
  if (frame.retry) text += " retry" + std::to_string(frame.retry->count());
  return text.empty() ? text : text + ';';
}

std::string describe(sluice::detail::Item item) { return describe_frame(item.as<Frame>()); }

void set_field(Frame& frame, std::string_view name, std::string value) {
  if (name == "data") frame.data = frame.data ? *frame.data + '\n' + value : value;
  if (name == "event") frame.event = value;
  if (name == "id" && !value.contains('\0')) frame.id = value;
  if (name != "retry" || value.empty() || value.find_first_not_of("0123456789") != std::string::npos) return;
  value.erase(0, std::min(value.find_first_not_of('0'), value.size() - 1));
  if (value.size() < 19 || (value.size() == 19 && value <= "9223372036854775807"))
    frame.retry.emplace(std::stoll(value));
}

std::string as_the_standard_reads(std::string_view input) {
  const std::string text = normalised(input.substr(input.starts_with("\xEF\xBB\xBF") ? 3 : 0));
  std::vector<std::string_view> lines = split(text, '\n');
  lines.pop_back();
  std::string frames;
  Frame frame;
  for (const std::string_view line : lines) {
    if (line.empty()) frames += describe_frame(std::exchange(frame, {}));
    const std::size_t colon = line.find(':');
    const std::string_view value = colon == std::string_view::npos ? "" : line.substr(colon + 1);
    set_field(frame, line.substr(0, colon), std::string(value.substr(value.starts_with(' ') ? 1 : 0)));
  }
  return frames + describe_frame({.retry = frame.retry});
}

void check_reading(std::string_view input) {
  const Decoding all = decode_both_ways<EventStreamDecoder>(input, input.size(), describe, input.size());
  require(all.status == 0, "any text within the limit is an event stream");
  require_equal(all.elements, as_the_standard_reads(input), "frames are read as a browser reads them");
  const Decoding limited = decode_both_ways<EventStreamDecoder>(input, 24, describe, 24);
  require(all.elements.starts_with(limited.elements), "a limit only cuts the stream short");
}

/// The input is `data|id|event|comment`.
void check_writing(std::string_view input) {
  std::vector<std::string_view> parts = split(input, '|');
  const bool has_id = parts.size() > 1;
  parts.resize(4);
  Frame frame{std::string(parts[0]), std::nullopt, std::string(parts[2]), std::nullopt, std::string(parts[3])};
  if (has_id) frame.id = parts[1];
  sluice::ByteBuffer wire;
  try {
    sluice::http::event_stream::write(frame, wire);
  } catch (const std::invalid_argument&) {
    const std::string single_lines = frame.id.value_or("") + frame.event;
    return require(single_lines.find_first_of(std::string_view("\r\n\0", 3)) != std::string::npos ||
                       sluice::http::trim(parts[1]) == sluice::http::event_stream::end_id,
                   "only what could not be read back is refused");
  }
  require(sluice::json::is_valid_utf8(wire.view()), "an event stream is UTF-8");
  frame.data = normalised(*frame.data);
  frame.event = normalised(frame.event);
  if (has_id) frame.id = normalised(*frame.id);
  require_equal(as_the_standard_reads(wire.view()), describe_frame(frame), "a user's text stays within its field");
}

const Target target("events", [](std::string_view input) {
  check_reading(input);
  check_writing(input);
});

}  // namespace
}  // namespace fuzz::events
