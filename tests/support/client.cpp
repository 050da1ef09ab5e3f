#include <support/client.hpp>

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <strings.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <stdexcept>
#include <system_error>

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

bool is_ready(int socket, short event, int milliseconds) {
  pollfd watched{.fd = socket, .events = event};
  int ready = -1;
  while (ready < 0) ready = poll(&watched, 1, milliseconds);
  return ready > 0;
}

void await(int socket, short event) {
  constexpr int one_minute = 60'000;
  if (!is_ready(socket, event, one_minute)) throw std::runtime_error("the server did nothing for a minute");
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

Client::Client(std::uint16_t port, const std::string& host, int receive_buffer) {
  const addrinfo wanted{.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (getaddrinfo(host.c_str(), std::to_string(port).c_str(), &wanted, &found) != 0) {
    throw std::runtime_error(host + " is not a numeric address");
  }
  socket_ = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const int on = 1;
  setsockopt(socket_, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  if (receive_buffer > 0) setsockopt(socket_, SOL_SOCKET, SO_RCVBUF, &receive_buffer, sizeof receive_buffer);
  const int failure = connect(socket_, found->ai_addr, found->ai_addrlen) == 0 ? 0 : errno;
  freeaddrinfo(found);
  if (failure != 0) {
    close();
    throw std::system_error(failure, std::generic_category(), "connect");
  }
}

Client::Client(Client&& other) noexcept
    : socket_(std::exchange(other.socket_, -1)),
      input_(std::move(other.input_)),
      input_used_(other.input_used_),
      events_(std::move(other.events_)),
      events_used_(other.events_used_),
      heads_(std::move(other.heads_)),
      left_(other.left_),
      body_(other.body_),
      was_reset_(other.was_reset_) {}

void Client::send_request(std::string_view method, std::string_view target, const HeaderLines& headers,
                          std::string_view body) {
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
  if (body_ == Body::chunk_size) read_chunk_size();
  if (body_ == Body::finished || body_ == Body::aborted) return {};
  std::string bytes = take(body_ == Body::until_close ? std::string::npos : left_);
  if (bytes.empty()) {
    body_ = body_ == Body::until_close && !was_reset_ ? Body::finished : Body::aborted;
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

void Client::close() noexcept {
  if (socket_ >= 0) ::close(std::exchange(socket_, -1));
}

void Client::reset() noexcept {
  const linger at_once{.l_onoff = 1, .l_linger = 0};
  setsockopt(socket_, SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
  close();
}

bool Client::send(std::string_view bytes) {
  while (!bytes.empty()) {
    await(socket_, POLLOUT);
    const ssize_t sent = ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent < 0 && errno != EAGAIN) {
      was_reset_ = true;
      return false;
    }
    if (sent > 0) bytes.remove_prefix(static_cast<std::size_t>(sent));
  }
  return true;
}

std::size_t Client::try_send(std::string_view bytes) {
  return static_cast<std::size_t>(
      std::max<ssize_t>(0, ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT)));
}

void Client::half_close() noexcept { shutdown(socket_, SHUT_WR); }

bool Client::has_input() { return input_used_ < input_.size() || is_ready(socket_, POLLIN, 0); }

std::string Client::read_until_closed() {
  while (receive()) {
  }
  return input_.substr(std::exchange(input_used_, input_.size()));
}

bool Client::receive() {
  input_.erase(0, std::exchange(input_used_, 0));
  await(socket_, POLLIN);
  char bytes[65536];
  const ssize_t size = recv(socket_, bytes, sizeof bytes, 0);
  if (size < 0) was_reset_ = true;
  if (size > 0) input_.append(bytes, static_cast<std::size_t>(size));
  return size > 0;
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
