#include <support/client.hpp>

#include <strings.h>
#include <support/http2_client.hpp>

#include <algorithm>
#include <stdexcept>

namespace support {
namespace {

bool same_name(std::string_view a, std::string_view b) {
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size is given
  return a.size() == b.size() && strncasecmp(a.data(), b.data(), a.size()) == 0;
}

bool names(const HeaderLines& lines, std::string_view name) {
  return std::any_of(lines.begin(), lines.end(),
                     [name](std::string_view line) { return same_name(line.substr(0, line.find(':')), name); });
}

}  // namespace

std::string Response::header(std::string_view name) const {
  std::string values;
  for (const auto& [key, value] : headers) {
    if (same_name(key, name)) values.append(values.empty() ? "" : ", ").append(value);
  }
  return values;
}

bool Response::has_header(std::string_view name) const {
  return std::any_of(headers.begin(), headers.end(),
                     [name](const auto& field) { return same_name(field.first, name); });
}

Client::Client(std::uint16_t port, const std::string& host, int receive_buffer, Protocol protocol)
    : wire_(std::make_unique<Wire>(port, host, receive_buffer, protocol)) {
  if (!protocol.http2) return;
  http2_ = std::make_unique<Http2Client>(*wire_);
  http2_->flush();
}

Client::Client(Client&& other) noexcept = default;

Client::~Client() = default;

void Client::send_request(std::string_view method, std::string_view target, const HeaderLines& headers,
                          std::string_view body) {
  if (http2_) {
    stream_ = http2_->queue(method, target, headers, body);
    unanswered_.push_back(stream_);
    send("");
    return;
  }
  std::string text = std::string(method).append(" ").append(target).append(" HTTP/1.1\r\n");
  if (!names(headers, "host")) text += "Host: localhost\r\n";
  if (!body.empty() && !names(headers, "content-length") && !names(headers, "transfer-encoding")) {
    text.append("Content-Length: ").append(std::to_string(body.size())).append("\r\n");
  }
  for (const std::string& line : headers) text.append(line).append("\r\n");
  heads_.push_back(method == "HEAD");
  send(text.append("\r\n").append(body));
}

Response Client::request(std::string_view method, std::string_view target, const HeaderLines& headers,
                         std::string_view body) {
  send_request(method, target, headers, body);
  return read_response();
}

Response Client::read_head() {
  Response response;
  body_ = Body::aborted;
  events_.clear();
  events_used_ = 0;
  if (http2_) {
    if (!unanswered_.empty()) reading_ = unanswered_.front();
    response = http2_->read_head(reading_);
    if (response.status != 100) std::erase(unanswered_, reading_);
    return response;
  }
  const std::optional<std::string> status_line = read_line();
  if (!status_line) return {};
  if (!status_line->starts_with("HTTP/1.1 ")) throw std::runtime_error("not a status line: " + *status_line);
  response.status = std::stoi(status_line->substr(9, 3));
  for (std::optional<std::string> line = read_line(); line != ""; line = read_line()) {
    if (!line) return {};
    const std::size_t colon = line->find(": ");
    if (colon == std::string::npos) throw std::runtime_error("not a header: " + *line);
    response.headers.emplace_back(line->substr(0, colon), line->substr(colon + 2));
  }
  const bool answers_head = !heads_.empty() && heads_.front();
  if (response.status >= 200 && !heads_.empty()) heads_.erase(heads_.begin());
  if (answers_head || response.status < 200 || response.status == 204 || response.status == 304) {
    body_ = Body::finished;
  } else if (response.header("transfer-encoding") == "chunked") {
    body_ = Body::chunk_size;
  } else if (response.has_header("content-length")) {
    left_ = std::stoull(response.header("content-length"));
    body_ = left_ == 0 ? Body::finished : Body::sized;
  } else {
    body_ = Body::until_close;
  }
  return response;
}

Response Client::read_response() {
  Response response = read_head();
  while (response.status == 100) response = read_head();
  response.body = read_rest();
  response.finished = finished();
  return response;
}

std::string Client::read_some() {
  if (events_used_ < events_.size()) return events_.substr(std::exchange(events_used_, events_.size()));
  if (http2_) return http2_->read_some(reading_);
  if (body_ == Body::chunk_size) read_chunk_size();
  if (body_ == Body::finished || body_ == Body::aborted) return {};
  std::string bytes = take(body_ == Body::until_close ? std::string::npos : left_);
  if (bytes.empty()) {
    body_ = body_ == Body::until_close && !was_reset() ? Body::finished : Body::aborted;
  } else if (body_ != Body::until_close) {
    left_ -= bytes.size();
    if (left_ > 0) return bytes;
    if (body_ == Body::sized) {
      body_ = Body::finished;
    } else if (const std::optional<std::string> end = read_line(); end && !end->empty()) {
      throw std::runtime_error("a chunk is longer than its size");
    } else {
      body_ = end ? Body::chunk_size : Body::aborted;
    }
  }
  return bytes;
}

void Client::read_chunk_size() {
  const std::optional<std::string> line = read_line();
  body_ = Body::aborted;
  if (!line) return;
  if (line->empty() || line->find_first_not_of("0123456789abcdefABCDEF") != std::string::npos) {
    throw std::runtime_error("not a chunk size: " + *line);
  }
  left_ = std::stoull(*line, nullptr, 16);
  if (left_ > 0) {
    body_ = Body::chunk_data;
  } else if (read_line() == "") {
    body_ = Body::finished;
  }
}

std::string Client::read_rest() {
  std::string rest;
  for (std::string bytes = read_some(); !bytes.empty(); bytes = read_some()) rest += bytes;
  return rest;
}

std::optional<std::string> Client::read_event() {
  std::size_t end = 0;
  while ((end = events_.find("\n\n", events_used_)) == std::string::npos) {
    std::string begun = events_.substr(std::exchange(events_used_, 0));
    events_.clear();
    const std::string more = read_some();
    events_ = std::move(begun) + more;
    if (more.empty()) return std::nullopt;
  }
  const std::size_t start = std::exchange(events_used_, end + 2);
  return events_.substr(start, end - start);
}

bool Client::finished() const noexcept { return http2_ ? http2_->stream(reading_).finished : body_ == Body::finished; }

bool Client::send(std::string_view bytes) {
  if (stream_ == 0) return wire_->send(bytes);
  http2_->queue_body(stream_, bytes);
  const Http2Client::Stream& stream = http2_->stream(stream_);
  bool open = http2_->flush();
  while (open && !stream.closed && !stream.unsent.empty()) open = http2_->receive();
  return open && stream.unsent.empty();
}

std::size_t Client::try_send(std::string_view bytes) {
  if (stream_ == 0) return wire_->try_send(bytes);
  has_input();
  if (!http2_->stream(stream_).unsent.empty()) return 0;
  bytes = bytes.substr(0, 65536);
  http2_->queue_body(stream_, bytes);
  http2_->flush();
  return bytes.size();
}

bool Client::has_input() {
  if (stream_ == 0) return input_used_ < input_.size() || wire_->has_input();
  while (wire_->has_input()) {
    if (!http2_->receive()) return true;
  }
  const Http2Client::Stream& stream = http2_->stream(stream_);
  return !stream.heads.empty() || !stream.body.empty() || stream.closed;
}

std::string Client::read_until_closed() {
  while (http2_ ? http2_->receive() : receive()) {
  }
  return reading_ != 0 ? read_rest() : input_.substr(std::exchange(input_used_, input_.size()));
}

bool Client::receive() {
  input_.erase(0, std::exchange(input_used_, 0));
  return wire_->receive(input_);
}

std::optional<std::string> Client::read_line() {
  std::size_t end = 0;
  while ((end = input_.find("\r\n", input_used_)) == std::string::npos) {
    if (!receive()) return std::nullopt;
  }
  const std::size_t start = std::exchange(input_used_, end + 2);
  return input_.substr(start, end - start);
}

std::string Client::take(std::size_t at_most) {
  if (input_used_ == input_.size() && !receive()) return {};
  std::string bytes = input_.substr(input_used_, at_most);
  input_used_ += bytes.size();
  return bytes;
}

}  // namespace support
