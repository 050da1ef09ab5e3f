#include <sluice/http/http2/callbacks.hpp>

#include <sluice/http/http2/pooled_memory.hpp>

#include <algorithm>
#include <new>

namespace sluice::http::http2 {
namespace {

Stream* stream_of(nghttp2_session* native, std::int32_t id) noexcept {
  return static_cast<Stream*>(nghttp2_session_get_stream_user_data(native, id));
}

std::string_view text_of(const std::uint8_t* bytes, std::size_t size) noexcept {
  return {reinterpret_cast<const char*>(bytes), size};
}

const nghttp2_option* session_options() {
  static const nghttp2_option* const options = [] {
    nghttp2_option* made = nullptr;
    if (nghttp2_option_new(&made) != 0) throw std::bad_alloc();
    nghttp2_option_set_no_auto_window_update(made, 1);
    nghttp2_option_set_no_closed_streams(made, 1);
    // What a client assumes until it hears the server's own limit.
    nghttp2_option_set_peer_max_concurrent_streams(made, 100);
    // Space around a value is trimmed, as it is in HTTP/1.1.
    nghttp2_option_set_no_rfc9113_leading_and_trailing_ws_validation(made, 1);
    // By default a head over 64 KiB is dropped without a word.
    nghttp2_option_set_max_send_header_block_length(made, std::size_t{1} << 30);
    return made;
  }();
  return options;
}

}  // namespace

nghttp2_session* Callbacks::make_session(Session& owner, bool is_server) {
  const auto make = is_server ? nghttp2_session_server_new3 : nghttp2_session_client_new3;
  nghttp2_mem memory = pooled_memory();
  nghttp2_session* native = nullptr;
  if (make(&native, table(), &owner, session_options(), &memory) != 0) throw std::bad_alloc();
  return native;
}

nghttp2_data_provider Callbacks::body_of(Stream& stream) noexcept {
  const auto measure = [](nghttp2_session*, std::int32_t, std::uint8_t*, std::size_t most, std::uint32_t* flags,
                          nghttp2_data_source* source, void*) -> ssize_t {
    Stream& sender = *static_cast<Stream*>(source->ptr);
    const std::size_t size = std::min({most, sender.unsent(), sender.turn_left_});
    const bool is_last = sender.sending_ == Stream::Sending::last_of_body && size == sender.unsent();
    if (size == 0 && !is_last) {
      sender.deferred_ = true;
      return NGHTTP2_ERR_DEFERRED;
    }
    *flags |= NGHTTP2_DATA_FLAG_NO_COPY | (is_last ? NGHTTP2_DATA_FLAG_EOF : NGHTTP2_DATA_FLAG_NONE);
    return static_cast<ssize_t>(size);
  };
  return {.source = {.ptr = &stream}, .read_callback = measure};
}

const nghttp2_session_callbacks* Callbacks::table() {
  static const nghttp2_session_callbacks* const callbacks = [] {
    nghttp2_session_callbacks* made = nullptr;
    if (nghttp2_session_callbacks_new(&made) != 0) throw std::bad_alloc();

    nghttp2_session_callbacks_set_on_begin_headers_callback(
        made, [](nghttp2_session* native, const nghttp2_frame* frame, void* owner) {
          if (frame->hd.type != NGHTTP2_HEADERS || frame->headers.cat != NGHTTP2_HCAT_REQUEST) return 0;
          Stream* stream = static_cast<Session*>(owner)->accept_stream(frame->hd.stream_id);
          return nghttp2_session_set_stream_user_data(native, frame->hd.stream_id, stream);
        });

    nghttp2_session_callbacks_set_on_header_callback(
        made, [](nghttp2_session* native, const nghttp2_frame* frame, const std::uint8_t* name, std::size_t name_size,
                 const std::uint8_t* value, std::size_t value_size, std::uint8_t, void*) {
          Stream* stream = frame->hd.type == NGHTTP2_HEADERS ? stream_of(native, frame->hd.stream_id) : nullptr;
          const bool goes_on =
              stream == nullptr || stream->on_field(text_of(name, name_size), text_of(value, value_size));
          return goes_on ? 0 : int{NGHTTP2_ERR_CALLBACK_FAILURE};
        });

    // Without this, some versions of nghttp2 drop such a field in silence.
    nghttp2_session_callbacks_set_on_invalid_header_callback(
        made, [](nghttp2_session* native, const nghttp2_frame* frame, const std::uint8_t* name, std::size_t name_size,
                 const std::uint8_t* value, std::size_t value_size, std::uint8_t, void*) {
          Stream* stream = stream_of(native, frame->hd.stream_id);
          const bool is_noted =
              stream != nullptr && stream->on_bad_field(text_of(name, name_size), text_of(value, value_size));
          return is_noted ? 0 : int{NGHTTP2_ERR_TEMPORAL_CALLBACK_FAILURE};
        });

    nghttp2_session_callbacks_set_on_data_chunk_recv_callback(
        made, [](nghttp2_session* native, std::uint8_t, std::int32_t id, const std::uint8_t* bytes, std::size_t size,
                 void* owner) {
          nghttp2_session_consume_connection(native, size);
          if (Stream* stream = stream_of(native, id)) {
            stream->input_.append(text_of(bytes, size));
            static_cast<Session*>(owner)->news_.push_back(stream->newsworthy_);
          }
          return 0;
        });

    nghttp2_session_callbacks_set_on_frame_recv_callback(made,
                                                         [](nghttp2_session*, const nghttp2_frame* frame, void* owner) {
                                                           on_frame(*static_cast<Session*>(owner), *frame);
                                                           return 0;
                                                         });

    nghttp2_session_callbacks_set_on_stream_close_callback(
        made, [](nghttp2_session* native, std::int32_t id, std::uint32_t error_code, void*) {
          if (Stream* stream = stream_of(native, id)) stream->on_closed(error_code);
          return 0;
        });

    nghttp2_session_callbacks_set_send_data_callback(
        made, [](nghttp2_session*, nghttp2_frame* frame, const std::uint8_t* frame_head, std::size_t size,
                 nghttp2_data_source* source, void* owner) {
          constexpr std::size_t frame_head_size = 9;
          Session& session = *static_cast<Session*>(owner);
          Stream& stream = *static_cast<Stream*>(source->ptr);
          session.append_output(text_of(frame_head, frame_head_size));
          session.append_output(stream.output_.view().substr(stream.sent_, size));
          stream.sent_ += size;
          stream.turn_left_ -= size;
          stream.progressed_ = session.progressed_ = true;
          if ((frame->hd.flags & NGHTTP2_FLAG_END_STREAM) != 0) {
            stream.sending_ = Stream::Sending::finished;
            session.sent_since_message_end_ = 0;
          }
          return session.transport_.has_room() ? 0 : int{NGHTTP2_ERR_PAUSE};
        });
    return made;
  }();
  return callbacks;
}

void Callbacks::on_frame(Session& session, const nghttp2_frame& frame) noexcept {
  const auto reconsider = [](Stream& stream) {
    if (stream.sending_ != Stream::Sending::not_begun) stream.join_senders();
  };
  if (frame.hd.type == NGHTTP2_GOAWAY) session.goaway_code_ = frame.goaway.error_code;
  if (frame.hd.type == NGHTTP2_SETTINGS) {
    // They may have changed every stream's window.
    session.has_peer_settings_ = true;
    for (auto* link = session.streams_.front(); link != nullptr; link = session.streams_.after(*link)) {
      reconsider(link->stream);
    }
  }
  Stream* stream = frame.hd.stream_id == 0 ? nullptr : stream_of(session.native_, frame.hd.stream_id);
  if (stream == nullptr) return;
  if (frame.hd.type == NGHTTP2_WINDOW_UPDATE) return reconsider(*stream);
  if (frame.hd.type != NGHTTP2_HEADERS && frame.hd.type != NGHTTP2_DATA) return;
  if ((frame.hd.flags & NGHTTP2_FLAG_END_STREAM) != 0) stream->input_ended_ = true;
  if (frame.hd.type == NGHTTP2_HEADERS) stream->on_fields_end();
  session.news_.push_back(stream->newsworthy_);
}

}  // namespace sluice::http::http2
