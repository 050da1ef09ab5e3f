#include "client.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <strings.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <stdexcept>
#include <system_error>
#include <utility>

namespace bench {
namespace {

constexpr std::chrono::seconds longest_stall{10};

template <class Result>
Result checked(Result result, const char* action) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), action);
  return result;
}

template <class Value>
void set_option(int socket, int level, int name, const Value& value) {
  checked(setsockopt(socket, level, name, &value, sizeof value), "cannot set a socket option");
}

}  // namespace

Descriptor::Descriptor(int number) : number_(checked(number, "cannot open a descriptor")) {}

Descriptor::~Descriptor() { close(number_); }

Client::Client(const Options& options, EventCheck* events)
    : media_type_(options.media_type),
      socket_(socket(AF_INET, SOCK_STREAM, 0)),
      body_(options.expected, options.media_type == "text/event-stream"),
      events_(events) {
  llhttp_init(&parser_, HTTP_RESPONSE, &parser_settings());
  parser_.data = this;

  set_option(descriptor(), IPPROTO_TCP, TCP_NODELAY, 1);
  set_option(descriptor(), SOL_SOCKET, SO_SNDTIMEO, timeval{.tv_sec = longest_stall.count()});
  // Closing with a reset leaves no port in TIME_WAIT, so that runs of 10,000 connections can follow each other.
  set_option(descriptor(), SOL_SOCKET, SO_LINGER, linger{.l_onoff = 1, .l_linger = 0});
  const sockaddr_in address{.sin_family = AF_INET,
                            .sin_port = htons(static_cast<std::uint16_t>(options.port)),
                            .sin_addr = {htonl(INADDR_LOOPBACK)}};
  checked(connect(descriptor(), reinterpret_cast<const sockaddr*>(&address), sizeof address), "cannot connect");
}

void Client::send(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = checked(::send(descriptor(), bytes.data(), bytes.size(), MSG_NOSIGNAL), "cannot send");
    bytes.remove_prefix(static_cast<std::size_t>(sent));
  }
}

int Client::receive(std::span<char> scratch) {
  const ssize_t size = checked(recv(descriptor(), scratch.data(), scratch.size(), MSG_DONTWAIT), "cannot receive");
  if (size == 0) throw std::runtime_error("the server closed a connection");
  if (llhttp_execute(&parser_, scratch.data(), static_cast<std::size_t>(size)) != HPE_OK) {
    if (failure_) std::rethrow_exception(failure_);
    throw std::runtime_error(std::string("malformed response: ") + llhttp_get_error_reason(&parser_));
  }
  return std::exchange(completed_, 0);
}

// An exception must not cross llhttp's C frames, so it waits in `failure_` until the parser has returned.
template <auto Step, class... Piece>
int Client::run_step(llhttp_t* parser, Piece... piece) {
  auto& self = *static_cast<Client*>(parser->data);
  try {
    (self.*Step)(piece...);
    return 0;
  } catch (...) {
    self.failure_ = std::current_exception();
    return -1;
  }
}

const llhttp_settings_t& Client::parser_settings() {
  static const llhttp_settings_t settings = [] {
    llhttp_settings_t callbacks;
    llhttp_settings_init(&callbacks);
    callbacks.on_header_field = run_step<&Client::add_to_name>;
    callbacks.on_header_value = run_step<&Client::add_to_value>;
    callbacks.on_header_value_complete = run_step<&Client::end_header>;
    callbacks.on_headers_complete = run_step<&Client::end_head>;
    callbacks.on_body = run_step<&Client::add_to_body>;
    callbacks.on_message_complete = run_step<&Client::end_response>;
    return callbacks;
  }();
  return settings;
}

void Client::add_to_value(const char* at, std::size_t size) {
  if (strcasecmp(header_name_.c_str(), "content-type") == 0) content_type_.append(at, size);
}

void Client::end_head() {
  if (parser_.status_code != 200) {
    throw std::runtime_error("expected status 200 but found " + std::to_string(parser_.status_code));
  }
  if (std::string_view(content_type_).substr(0, content_type_.find(';')) != media_type_) {
    throw std::runtime_error("expected " + std::string(media_type_) + " but found `" + content_type_ + '`');
  }
  content_type_.clear();
  has_seen_head_ = true;
}

void Client::end_response() {
  body_.finish();
  ++completed_;
}

void Poller::watch(const Client& client, std::size_t number) {
  epoll_event interest{.events = EPOLLIN, .data = {.u64 = number}};
  checked(epoll_ctl(epoll_.number(), EPOLL_CTL_ADD, client.descriptor(), &interest), "cannot watch a socket");
}

std::span<const epoll_event> Poller::wait(std::chrono::milliseconds patience) {
  const int count =
      epoll_wait(epoll_.number(), ready_.data(), static_cast<int>(ready_.size()), static_cast<int>(patience.count()));
  if (count < 0 && errno == EINTR) return {};
  if (checked(count, "cannot wait for input") > 0) {
    last_input_ = Clock::now();
  } else if (Clock::now() - last_input_ > longest_stall) {
    throw std::runtime_error("the server sent nothing for " + std::to_string(longest_stall.count()) + " s");
  }
  return std::span(ready_).first(static_cast<std::size_t>(count));
}

}  // namespace bench
