#include <support/http2_client.hpp>

#include <nghttp2/nghttp2.h>

#include <algorithm>
#include <limits>
#include <stdexcept>

namespace support {
namespace {

Http2Client::Stream& stream_in(void* client, int id) { return static_cast<Http2Client*>(client)->stream(id); }

std::string as_text(const std::uint8_t* bytes, std::size_t size) {
  return {reinterpret_cast<const char*>(bytes), size};
}

nghttp2_session_callbacks* make_http2_callbacks() {
  nghttp2_session_callbacks* callbacks = nullptr;
  nghttp2_session_callbacks_new(&callbacks);
  nghttp2_session_callbacks_set_on_header_callback(
      callbacks, [](nghttp2_session*, const nghttp2_frame* frame, const std::uint8_t* name, std::size_t name_size,
                    const std::uint8_t* value, std::size_t value_size, std::uint8_t, void* client) {
        Response& head = stream_in(client, frame->hd.stream_id).arriving;
        if (name[0] == ':') {
          head.status = std::stoi(as_text(value, value_size));
        } else {
          head.headers.emplace_back(as_text(name, name_size), as_text(value, value_size));
        }
        return 0;
      });
  nghttp2_session_callbacks_set_on_data_chunk_recv_callback(
      callbacks,
      [](nghttp2_session* session, std::uint8_t, int id, const std::uint8_t* bytes, std::size_t size, void* client) {
        stream_in(client, id).body += as_text(bytes, size);
        return nghttp2_session_consume_connection(session, size);
      });
  nghttp2_session_callbacks_set_on_frame_recv_callback(
      callbacks, [](nghttp2_session*, const nghttp2_frame* frame, void* client) {
        if (frame->hd.type == NGHTTP2_GOAWAY) {
          static_cast<Http2Client*>(client)->goaway = {frame->goaway.last_stream_id, frame->goaway.error_code};
        }
        if (frame->hd.type != NGHTTP2_HEADERS && frame->hd.type != NGHTTP2_DATA) return 0;
        Http2Client::Stream& stream = stream_in(client, frame->hd.stream_id);
        if (frame->hd.type == NGHTTP2_HEADERS) stream.heads.push_back(std::exchange(stream.arriving, {}));
        stream.finished = (frame->hd.flags & NGHTTP2_FLAG_END_STREAM) != 0;
        return 0;
      });
  nghttp2_session_callbacks_set_on_stream_close_callback(
      callbacks, [](nghttp2_session*, int id, std::uint32_t error, void* client) {
        stream_in(client, id).closed = true;
        stream_in(client, id).error = error;
        return 0;
      });
  return callbacks;
}

ssize_t give_request_body(nghttp2_session* /*session*/, int id, std::uint8_t* bytes, std::size_t room,
                          std::uint32_t* flags, nghttp2_data_source* /*source*/, void* client) {
  Http2Client::Stream& stream = stream_in(client, id);
  const std::size_t size = stream.unsent.copy(reinterpret_cast<char*>(bytes), room);
  stream.unsent.erase(0, size);
  stream.body_left -= size;
  if (stream.body_left == 0) *flags |= NGHTTP2_DATA_FLAG_EOF;
  return size > 0 ? static_cast<ssize_t>(size) : ssize_t{NGHTTP2_ERR_DEFERRED};
}

}  // namespace

Http2Client::Http2Client(Wire& wire, std::uint32_t window, std::int32_t connection_window) : wire_(wire) {
  static const nghttp2_session_callbacks* const callbacks = make_http2_callbacks();
  nghttp2_option* options = nullptr;
  nghttp2_option_new(&options);
  nghttp2_option_set_no_auto_window_update(options, 1);
  nghttp2_option_set_peer_max_concurrent_streams(options, 1'000'000);
  nghttp2_option_set_max_send_header_block_length(options, 100'000'000);
  nghttp2_session_client_new2(&session_, callbacks, this, options);
  nghttp2_option_del(options);
  const nghttp2_settings_entry setting{NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE, window};
  nghttp2_submit_settings(session_, 0, &setting, 1);
  nghttp2_session_set_local_window_size(session_, 0, 0, connection_window);
}

Http2Client::~Http2Client() { nghttp2_session_del(session_); }

int Http2Client::queue(std::string_view method, std::string_view target, const HeaderLines& headers,
                       std::string_view body) {
  std::vector<std::pair<std::string, std::string>> fields = {{":method", std::string(method)},
                                                             {":scheme", "http"},
                                                             {":path", std::string(target)},
                                                             {":authority", "localhost"}};
  if (constexpr std::string_view scheme = "http://"; target.starts_with(scheme)) {
    const std::size_t path = target.find('/', scheme.size());
    fields[2].second = target.substr(path);
    fields[3].second = target.substr(scheme.size(), path - scheme.size());
  }
  std::optional<std::uint64_t> size;
  for (const std::string& line : headers) {
    std::string name = line.substr(0, line.find(':'));
    std::transform(name.begin(), name.end(), name.begin(), [](unsigned char c) { return std::tolower(c); });
    std::string value = line.substr(std::min(line.find_first_not_of(' ', name.size() + 1), line.size()));
    if (name == "content-length") size = std::stoull(value);
    if (name == "transfer-encoding") {
      size = std::numeric_limits<std::uint64_t>::max();
    } else if (name == "host") {
      fields[3].second = value;
    } else if (name != "connection") {
      fields.emplace_back(std::move(name), std::move(value));
    }
  }
  if (!size && !body.empty()) fields.emplace_back("content-length", std::to_string(body.size()));
  std::vector<nghttp2_nv> list;
  list.reserve(fields.size());
  for (auto& [name, value] : fields) {
    list.push_back({reinterpret_cast<std::uint8_t*>(name.data()), reinterpret_cast<std::uint8_t*>(value.data()),
                    name.size(), value.size(), 0});
  }
  const std::uint64_t body_left = size.value_or(body.size());
  const nghttp2_data_provider provider{{}, give_request_body};
  const int id =
      nghttp2_submit_request(session_, nullptr, list.data(), list.size(), body_left > 0 ? &provider : nullptr, nullptr);
  streams_[id] = {.unsent = std::string(body), .body_left = body_left};
  return id;
}

void Http2Client::queue_body(int id, std::string_view bytes) {
  stream(id).unsent += bytes;
  nghttp2_session_resume_data(session_, id);
}

void Http2Client::cancel(int id) { nghttp2_submit_rst_stream(session_, 0, id, NGHTTP2_CANCEL); }

std::string Http2Client::take_frames() {
  std::string frames;
  const std::uint8_t* bytes = nullptr;
  for (ssize_t size = 0; (size = nghttp2_session_mem_send(session_, &bytes)) > 0;) {
    frames += as_text(bytes, static_cast<std::size_t>(size));
  }
  return frames;
}

bool Http2Client::flush() { return wire_.send(take_frames()); }

bool Http2Client::receive() {
  flush();
  std::string frames;
  if (!wire_.receive(frames)) return false;
  if (nghttp2_session_mem_recv(session_, reinterpret_cast<const std::uint8_t*>(frames.data()), frames.size()) < 0) {
    throw std::runtime_error("the server's HTTP/2 is broken");
  }
  flush();
  return true;
}

Response Http2Client::read_head(int id) {
  Stream& read = stream(id);
  while (read.heads.empty() && !read.closed && receive()) {
  }
  if (read.heads.empty()) return {};
  Response head = std::move(read.heads.front());
  read.heads.pop_front();
  return head;
}

std::string Http2Client::read_some(int id) {
  Stream& read = stream(id);
  while (read.body.empty() && !read.finished && !read.closed && receive()) {
  }
  std::string bytes = read.body.substr(0, 65536);
  read.body.erase(0, bytes.size());
  nghttp2_session_consume_stream(session_, id, bytes.size());
  return bytes;
}

Response Http2Client::read_response(int id) {
  Response response = read_head(id);
  for (std::string bytes = read_some(id); !bytes.empty(); bytes = read_some(id)) response.body += bytes;
  response.finished = stream(id).finished;
  return response;
}

std::uint32_t Http2Client::await_close(int id) {
  while (!stream(id).closed) {
    if (!receive()) throw std::runtime_error("the connection ended before the stream did");
  }
  return stream(id).error;
}

std::uint32_t Http2Client::setting(int name) const {
  return nghttp2_session_get_remote_settings(session_, static_cast<nghttp2_settings_id>(name));
}

}  // namespace support
