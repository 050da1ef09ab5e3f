#include <sluice/http/event_stream.hpp>

#include <sluice/http/text.hpp>
#include <sluice/json/utf8.hpp>

#include <stdexcept>

namespace sluice::http::event_stream {
namespace {

void write_line(std::string_view prefix, std::string_view text, ByteBuffer& out) {
  out.append(prefix);
  json::append_valid_utf8(text, out);
  out.append('\n');
}

/// Splits on CR, LF and CRLF, and keeps empty pieces.
void write_lines(std::string_view prefix, std::string_view text, ByteBuffer& out) {
  for (bool more = true; more;) {
    std::string_view line = text.substr(0, text.find('\n'));
    more = line.size() < text.size();
    text.remove_prefix(line.size() + (more ? 1 : 0));
    if (more && line.ends_with('\r')) line.remove_suffix(1);
    while (line.contains('\r')) write_line(prefix, take_until(line, '\r'), out);
    write_line(prefix, line, out);
  }
}

void write_single_line(std::string_view field, std::string_view text, ByteBuffer& out) {
  if (text.find_first_of(std::string_view("\r\n\0", 3)) != std::string_view::npos) {
    throw std::invalid_argument("an event's " + std::string(field) + " cannot have a line break or NUL in it");
  }
  out.append(field);
  write_line(": ", text, out);
}

}  // namespace

void write_fields(const Fields& fields, ByteBuffer& out) {
  if (!fields.comment.empty()) write_lines(": ", fields.comment, out);
  if (fields.id) {
    if (trim(*fields.id) == end_id) throw std::invalid_argument("the event id " + in_quotes(end_id) + " is reserved");
    write_single_line("id", *fields.id, out);
  }
  if (!fields.event.empty()) write_single_line("event", fields.event, out);
  if (fields.retry) {
    if (fields.retry->count() < 0) throw std::invalid_argument("an event's retry cannot be negative");
    write_line("retry: ", std::to_string(fields.retry->count()), out);
  }
}

void write_text_data(std::string_view text, ByteBuffer& out) { write_lines("data: ", text, out); }

void write_end_mark(ByteBuffer& out) {
  write_line("id: ", end_id, out);
  out.append('\n');
}

}  // namespace sluice::http::event_stream
