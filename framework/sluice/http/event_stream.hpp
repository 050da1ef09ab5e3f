#pragma once

#include <sluice/http/server_sent_event.hpp>
#include <sluice/json/byte_buffer.hpp>
#include <sluice/json/write.hpp>

#include <string_view>
#include <type_traits>

/// Writes the `text/event-stream` format.
namespace sluice::http::event_stream {

/// The id of the last frame of a finite stream. A browser that comes back with it has seen everything.
inline constexpr std::string_view end_id = "sluice-end";

struct Fields {
  std::optional<std::string_view> id;
  std::string_view event;
  std::optional<std::chrono::milliseconds> retry;
  std::string_view comment;
};

/// Throws std::invalid_argument for an id or name that could not be read back as it is.
void write_fields(const Fields& fields, ByteBuffer& out);

/// One `data` line for each line of the text.
void write_text_data(std::string_view text, ByteBuffer& out);

void write_end_mark(ByteBuffer& out);

template <class T>
void write_data(const T& value, ByteBuffer& out) {
  if constexpr (std::is_convertible_v<const T&, std::string_view>) {
    write_text_data(value, out);
  } else {
    out.append("data: ");
    json::write(value, out);
    out.append('\n');
  }
}

/// Writes one frame. If it throws, part of the frame may have been written.
template <class T>
void write(const T& value, ByteBuffer& out) {
  write_data(value, out);
  out.append('\n');
}

template <class T>
void write(const ServerSentEvent<T>& event, ByteBuffer& out) {
  write_fields({event.id, event.event, event.retry, event.comment}, out);
  if (event.data) {
    write_data(*event.data, out);
  } else if (!event.event.empty()) {
    // Browsers do not dispatch an event that has no data line.
    write_text_data("", out);
  }
  out.append('\n');
}

}  // namespace sluice::http::event_stream
