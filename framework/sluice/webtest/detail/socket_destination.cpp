#include <sluice/webtest/detail/destination.hpp>

#include <sluice/http/detail/transport.hpp>
#include <sluice/http/http1/response_parser.hpp>
#include <sluice/http/message.hpp>
#include <sluice/http/text.hpp>
#include <sluice/io/loop.hpp>
#include <sluice/reactive/detail/mailbox.hpp>

#include <netdb.h>

#include <system_error>

namespace sluice::test::detail {
namespace {

/// One request on a connection of its own.
class SocketCarrier final : public Carrier, private io::Socket::Events {
 public:
  SocketCarrier(io::Descriptor socket, bool is_head_request, std::shared_ptr<Reply> reply)
      : reply_(std::move(reply)),
        parser_(is_head_request, max_head),
        transport_(io::Socket(std::move(socket), *this), *this) {
    reply_->carrier = this;
  }

  void send(std::string_view request) noexcept {
    transport_.output().append(request);
    transport_.flush();
    if (!transport_.socket().is_open()) on_broken();
  }

 private:
  static constexpr std::size_t max_head = std::size_t{1024} * 1024;

  void on_data(std::string_view bytes) noexcept override {
    while (act_on(parser_.next(bytes))) {
    }
    if (reply_->inbox.size() >= Reply::inbox_mark) transport_.socket().limit_reads(0);
    reply_->wake_reader();
  }

  void on_end_of_input() noexcept override { act_on(parser_.end_of_input()); }
  void on_written() noexcept override { transport_.unblock(); }
  void on_broken() noexcept override { finish(Error("the connection was reset")); }
  void on_drained() noexcept override { transport_.socket().limit_reads(io::Socket::any_amount); }
  void leave() noexcept override { finish(std::nullopt); }
  void abandon() noexcept override { finish(IllegalStateError("the WebTestClient that sent this request is gone")); }

  /// Returns whether to parse on.
  bool act_on(http::ParseStep step) noexcept {
    switch (step) {
      case http::ParseStep::head:
        reply_->headers = std::move(parser_.headers());
        reply_->status = parser_.status();
        return true;
      case http::ParseStep::body: reply_->inbox.append(parser_.body()); return true;
      case http::ParseStep::end: finish(std::nullopt); break;
      case http::ParseStep::refused: finish(Error(parser_.fault())); break;
      case http::ParseStep::need_more: break;
    }
    return false;
  }

  void finish(std::optional<Error> error) noexcept {
    transport_.socket().close();
    reply_->carrier = nullptr;
    reply_->end(std::move(error));
    retire();
  }

  const std::shared_ptr<Reply> reply_;
  http::ResponseParser parser_;
  http::Transport transport_;
};

class SocketDestination final : public Destination {
 public:
  SocketDestination(std::string_view authority, std::string_view prefix) : authority_(authority), prefix_(prefix) {}

  const std::shared_ptr<Mailbox>& home() const noexcept override { return loop_.mailbox(); }

  void send(OutgoingRequest request, std::shared_ptr<Reply> reply, Duration timeout) override {
    if (!request.headers.view().contains("host")) request.headers.add("Host", authority_);
    std::string text(name(request.method));
    text.append(" ").append(prefix_).append(request.target).append(" HTTP/1.1\r\n");
    text.append(request.headers.view().lines()).append("\r\n").append(request.body);
    home()->post([socket = std::make_unique<io::Descriptor>(connect_within(timeout)), text = std::move(text),
                  is_head_request = request.method == HttpMethod::HEAD, reply = std::move(reply)] {
      (new SocketCarrier(std::move(*socket), is_head_request, reply))->send(text);
    });
  }

 private:
  io::Descriptor connect_within(Duration timeout) const {
    std::string_view port = authority_;
    const bool bracketed = port.starts_with('[');
    const std::string host(http::take_until(port, bracketed ? ']' : ':').substr(bracketed ? 1 : 0));
    if (port.starts_with(':')) port.remove_prefix(1);
    const addrinfo wanted{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    addrinfo* first = nullptr;
    if (const int failure =
            getaddrinfo(host.c_str(), std::string(port.empty() ? "80" : port).c_str(), &wanted, &first)) {
      throw std::runtime_error("cannot find " + host + ": " + gai_strerror(failure));
    }
    const std::unique_ptr<addrinfo, void (*)(addrinfo*)> found(first, freeaddrinfo);
    const timeval limit{.tv_sec = std::chrono::duration_cast<std::chrono::seconds>(timeout).count() + 1};
    int failure = 0;
    for (const addrinfo* address = first; address != nullptr; address = address->ai_next) {
      io::Descriptor socket(::socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
      setsockopt(socket.get(), SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
      if (connect(socket.get(), address->ai_addr, address->ai_addrlen) == 0) return socket;
      failure = errno;
    }
    throw std::system_error(failure, std::generic_category(), "cannot connect to " + authority_);
  }

  const std::string authority_;
  const std::string prefix_;
  io::Loop loop_{"sluice-test"};
};

}  // namespace

std::shared_ptr<Destination> socket_destination(std::string_view url) {
  constexpr std::string_view scheme = "http://";
  std::string_view rest = url.substr(std::min(scheme.size(), url.size()));
  const std::string_view authority = rest.substr(0, rest.find('/'));
  if (!http::equals_ignoring_case(url.substr(0, scheme.size()), scheme) || authority.empty() ||
      !http::is_valid_host(authority)) {
    throw std::invalid_argument(http::in_quotes(url) + " is not a URL like http://127.0.0.1:8080");
  }
  rest.remove_prefix(authority.size());
  while (rest.ends_with('/')) rest.remove_suffix(1);
  return std::make_shared<SocketDestination>(authority, rest);
}

}  // namespace sluice::test::detail
