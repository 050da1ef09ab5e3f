#pragma once

#include <sluice/http/data_buffer.hpp>
#include <sluice/http/event_stream.hpp>
#include <sluice/reactive/detail/item.hpp>
#include <sluice/reactive/detail/traits.hpp>

#include <array>
#include <cstdint>
#include <string>

namespace sluice::detail {
class Stage;
}

namespace sluice::http {

/// All that depends on the element type of a streamed body.
struct ElementCodec {
  enum class Kind : std::uint8_t { value, text, event, bytes };

  Kind kind;
  /// Null for a DataBuffer.
  void (*write_event)(detail::Item, ByteBuffer&);
  /// Null for a ServerSentEvent or a DataBuffer.
  void (*write_json)(detail::Item, ByteBuffer&);
  /// The text that the element carries. Null, or gives null, if it carries none.
  std::string* (*text)(detail::Item);
  /// Only for a source that can be resumed: adds its current id to a heartbeat. Such a source opens with an id,
  /// and the head waits for that, so that a client never has the stream open with nothing to resume from.
  void (*write_resume_point)(detail::Stage& source, ByteBuffer&);
};

template <class T>
consteval ElementCodec make_element_codec() {
  using detail::Item;
  ElementCodec codec{.write_event = [](Item item, ByteBuffer& out) { event_stream::write(item.as<T>(), out); }};
  if constexpr (detail::is_instance_of<T, ServerSentEvent>) {
    codec.kind = ElementCodec::Kind::event;
  } else {
    codec.write_json = [](Item item, ByteBuffer& out) { json::write(item.as<T>(), out); };
  }
  if constexpr (std::is_same_v<T, std::string>) {
    codec.kind = ElementCodec::Kind::text;
    codec.text = [](Item item) { return &item.as<T>(); };
  } else if constexpr (std::is_same_v<T, ServerSentEvent<std::string>>) {
    codec.text = [](Item item) { return item.as<T>().data ? &*item.as<T>().data : nullptr; };
  }
  return codec;
}

template <class T>
inline constexpr ElementCodec element_codec = make_element_codec<T>();

template <>
inline constexpr ElementCodec element_codec<DataBuffer> = {
    .kind = ElementCodec::Kind::bytes, .text = [](detail::Item item) { return &item.as<DataBuffer>().bytes; }};

enum class StreamFormat : std::uint8_t { json_array, ndjson, event_stream, raw };

/// The format that a content type calls for. Throws IllegalStateError if these elements cannot be sent as that.
StreamFormat stream_format(std::string_view content_type, const ElementCodec& codec);

/// Turns one stream's elements into bytes. A UTF-8 character that is split between two texts goes out with the second.
class StreamEncoder {
 public:
  StreamEncoder(StreamFormat format, const ElementCodec& codec) noexcept : codec_(codec), format_(format) {}

  StreamFormat format() const noexcept { return format_; }
  const ElementCodec& codec() const noexcept { return codec_; }

  /// Returns the number of bytes added. If it throws, `out` is as it was.
  std::size_t write(detail::Item element, ByteBuffer& out) {
    if (codec_.text != nullptr && !rejoin_characters(element)) return 0;
    const std::size_t start = out.size();
    try {
      if (format_ == StreamFormat::event_stream) {
        codec_.write_event(element, out);
      } else {
        write_whole(codec_, element, out);
      }
      if (out.size() - start > largest_element) throw_too_large();
      return out.size() - start;
    } catch (...) {
      out.truncate(start);
      throw;
    }
  }

  void finish(ByteBuffer& out);

 private:
  void write_whole(const ElementCodec& codec, detail::Item element, ByteBuffer& out);
  /// Returns whether anything is left to write.
  bool rejoin_characters(detail::Item element);
  [[noreturn]] static void throw_too_large();

  static constexpr std::size_t largest_element = std::size_t{1} << 31;

  const ElementCodec& codec_;
  const StreamFormat format_;
  bool started_ = false;
  std::uint8_t held_size_ = 0;
  std::array<char, 3> held_{};
};

}  // namespace sluice::http
