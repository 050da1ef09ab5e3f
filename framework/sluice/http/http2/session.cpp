#include <sluice/http/http2/session.hpp>

#include <sluice/http/http2/callbacks.hpp>

#include <new>
#include <vector>

namespace sluice::http::http2 {
namespace {

/// Whether a frame is the head of a message that has no body.
bool ends_a_message(const std::uint8_t* frame) noexcept {
  constexpr std::size_t type = 3;
  constexpr std::size_t flags = 4;
  return frame[type] == NGHTTP2_HEADERS && (frame[flags] & NGHTTP2_FLAG_END_STREAM) != 0;
}

}  // namespace

Session::Session(io::Socket&& socket, Side side, std::initializer_list<Setting> settings)
    : transport_(std::move(socket), *this), native_(Callbacks::make_session(*this, side == Side::server)) {
  // The older priorities are a tree that the peer can reshape at our cost, and that browsers no longer use.
  std::vector<nghttp2_settings_entry> entries{{NGHTTP2_SETTINGS_NO_RFC7540_PRIORITIES, 1}};
  for (const Setting& setting : settings) entries.push_back({setting.name, static_cast<std::uint32_t>(setting.value)});
  nghttp2_submit_settings(native_, NGHTTP2_FLAG_NONE, entries.data(), entries.size());
  // The streams' windows bound what is held. The connection's is given back at once, so no stream can use it up.
  nghttp2_session_set_local_window_size(native_, NGHTTP2_FLAG_NONE, 0, NGHTTP2_MAX_WINDOW_SIZE);
  settle_later();
}

Session::~Session() { nghttp2_session_del(native_); }

void Session::on_data(std::string_view bytes) noexcept {
  const auto result =
      nghttp2_session_mem_recv(native_, reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
  if (result < 0) return on_failed(std::string("HTTP/2 failed: ") + nghttp2_strerror(static_cast<int>(result)));
  // nghttp2 queues a reset for each stream that it refuses, without limit.
  constexpr std::size_t most_unread_frames = 10'000;
  if (nghttp2_session_get_outbound_queue_size(native_) > most_unread_frames + 4 * stream_count_) {
    return on_failed("the peer sends HTTP/2 frames and reads none of the answers");
  }
  settle_later();
  advance_streams();
}

void Session::on_end_of_input() noexcept {
  input_ended_ = true;
  settle_later();
}

void Session::on_written() noexcept {
  transport_.unblock();
  settle_later();
}

void Session::on_broken() noexcept { on_failed(transport_.failure()); }

bool Session::is_over() const noexcept {
  return nghttp2_session_want_read(native_) == 0 && nghttp2_session_want_write(native_) == 0;
}

void Session::forget_delivered_messages() noexcept {
  if (sent_since_message_end_ && transport_.undelivered() <= *sent_since_message_end_) sent_since_message_end_.reset();
}

bool Session::is_delivering() noexcept {
  forget_delivered_messages();
  return sent_since_message_end_.has_value();
}

void Session::wake_streams() noexcept {
  for (auto* link = streams_.front(); link != nullptr; link = streams_.after(*link)) link->stream.wake();
}

void Session::close_socket() noexcept {
  closed_ = true;
  transport_.socket().close();
  settling_.stop();
}

void Session::lose_streams() noexcept {
  for (auto* link = streams_.front(); link != nullptr; link = streams_.after(*link)) {
    Stream& stream = link->stream;
    if (!stream.closed_) nghttp2_session_set_stream_user_data(native_, stream.id_, nullptr);
    stream.lost_ = true;
    stream.on_closed(stream.close_code_);
  }
  advance_streams();
}

void Session::schedule_settling() noexcept {
  if (!closed_) settle_at_end_of_turn(settling_);
}

void Session::advance_streams() noexcept {
  while (Stream::Link* link = news_.pop_front()) link->stream.advance();
}

template <class Action>
void Session::for_each_sender(Action action) noexcept {
  for (Stream::Link* link = senders_.front(); link != nullptr;) {
    action(std::exchange(link, senders_.after(*link))->stream);
  }
}

void Session::settle() noexcept {
  advance_streams();
  if (closed_) return;
  settling_.stop();
  for_each_sender([](Stream& stream) { stream.before_sending(); });
  progressed_ = false;
  const bool all_taken = take_frames();
  if (closed_) return;
  transport_.flush();
  if (!transport_.socket().is_open()) return on_broken();
  transport_.release_output();

  const Instant now = detail::now();
  for_each_sender([&](Stream& stream) { stream.after_sending(all_taken, now); });
  if (!all_taken && transport_.has_room()) settle_later();
  advance_streams();
  if (!closed_) on_settled(now);
}

bool Session::take_frames() noexcept {
  while (transport_.has_room()) {
    const std::uint8_t* bytes = nullptr;
    const auto size = nghttp2_session_mem_send(native_, &bytes);
    if (size < 0) on_failed(std::string("HTTP/2 failed: ") + nghttp2_strerror(static_cast<int>(size)));
    // A DATA frame goes straight to the transport, and pauses nghttp2 only when that is full.
    if (size <= 0) return transport_.has_room();
    append_output({reinterpret_cast<const char*>(bytes), static_cast<std::size_t>(size)});
    if (ends_a_message(bytes)) sent_since_message_end_ = 0;
  }
  return false;
}

}  // namespace sluice::http::http2
