#include <sluice/webtest/detail/destination.hpp>

#include <sluice/http/http1/client_connection.hpp>
#include <sluice/http/message.hpp>
#include <sluice/http/text.hpp>
#include <sluice/io/connector.hpp>
#include <sluice/io/loop.hpp>
#include <sluice/reactive/detail/mailbox.hpp>

#include <charconv>

namespace sluice::test::detail {
namespace {

struct ServerAddress {
  std::string authority;
  std::string host;
  std::uint16_t port = 80;
};

/// One request on a connection of its own.
class SocketCarrier final : public Carrier,
                            private io::Connector::Events,
                            private http::ClientConnection::Events,
                            private http::Caller {
 public:
  SocketCarrier(ServerAddress server, OutgoingRequest request, std::shared_ptr<Reply> reply, Duration timeout)
      : server_(std::move(server)), request_(std::move(request)), reply_(std::move(reply)) {
    reply_->carrier = this;
    io::Connector::Events& events = *this;
    connector_.emplace(server_.host, server_.port, timeout, events);
  }

 private:
  static constexpr std::size_t max_head = std::size_t{1024} * 1024;

  void on_connected(io::Descriptor socket) noexcept override {
    connection_ = http::open_http1_client(std::move(socket), max_head, *this);
    const std::string host(request_.headers.view().find("host").value_or(server_.authority));
    request_.headers.remove("host");
    exchange_ = &connection_->start(
        {request_.method, host, request_.target, request_.headers.view(), request_.body.size()}, *this);
    if (request_.body.empty()) return;
    exchange_->body_buffer().append(request_.body);
    exchange_->end_body();
  }

  void on_connect_failed(std::string reason) noexcept override {
    finish(Error("cannot connect to " + server_.authority + ": " + reason));
  }

  void on_head(int status, HttpHeaders&& headers) noexcept override {
    reply_->headers = std::move(headers);
    reply_->status = status;
    reply_->wake_reader();
  }

  void on_body(std::string_view bytes) noexcept override {
    reply_->inbox.append(bytes);
    if (reply_->inbox.size() >= Reply::inbox_mark) exchange_->pause_response();
    reply_->wake_reader();
  }

  void on_capacity_changed() noexcept override {}
  void on_closed() noexcept override {}
  void on_room() noexcept override {}
  void on_end() noexcept override { finish(std::nullopt); }
  void on_failure(const http::CallFailure& failure) noexcept override { finish(Error(failure.reason)); }
  void on_drained() noexcept override { exchange_->resume_response(); }
  void leave() noexcept override { finish(std::nullopt); }
  void abandon() noexcept override { finish(IllegalStateError("the WebTestClient that sent this request is gone")); }

  void finish(std::optional<Error> error) noexcept {
    reply_->carrier = nullptr;
    reply_->end(std::move(error));
    connector_.reset();
    if (connection_) connection_->close();
    retire();
  }

  const ServerAddress server_;
  OutgoingRequest request_;
  const std::shared_ptr<Reply> reply_;
  std::optional<io::Connector> connector_;
  std::unique_ptr<http::ClientConnection> connection_;
  http::ClientExchange* exchange_ = nullptr;
};

class SocketDestination final : public Destination {
 public:
  SocketDestination(ServerAddress server, std::string_view prefix) : server_(std::move(server)), prefix_(prefix) {}

  const std::shared_ptr<Mailbox>& home() const noexcept override { return loop_.mailbox(); }

  void send(OutgoingRequest request, std::shared_ptr<Reply> reply, Duration timeout) override {
    request.target.insert(0, prefix_);
    request.headers.remove("content-length");
    home()->post([server = server_, request = std::move(request), reply = std::move(reply), timeout] {
      new SocketCarrier(server, request, reply, timeout);
    });
  }

 private:
  const ServerAddress server_;
  const std::string prefix_;
  io::Loop loop_{"sluice-test"};
};

std::optional<ServerAddress> parse_authority(std::string_view authority) {
  if (authority.empty() || !http::is_valid_host(authority)) return std::nullopt;
  std::string_view port = authority;
  const bool bracketed = port.starts_with('[');
  ServerAddress server{std::string(authority),
                       std::string(http::take_until(port, bracketed ? ']' : ':').substr(bracketed ? 1 : 0))};
  if (port.starts_with(':')) port.remove_prefix(1);
  if (!port.empty() && std::from_chars(port.data(), port.data() + port.size(), server.port).ec != std::errc())
    return std::nullopt;
  return server;
}

}  // namespace

std::shared_ptr<Destination> socket_destination(std::string_view url) {
  constexpr std::string_view scheme = "http://";
  std::string_view rest = url.substr(std::min(scheme.size(), url.size()));
  const std::string_view authority = rest.substr(0, rest.find('/'));
  std::optional<ServerAddress> server = parse_authority(authority);
  if (!http::equals_ignoring_case(url.substr(0, scheme.size()), scheme) || !server) {
    throw std::invalid_argument(http::in_quotes(url) + " is not a URL like http://127.0.0.1:8080");
  }
  rest.remove_prefix(authority.size());
  while (rest.ends_with('/')) rest.remove_suffix(1);
  return std::make_shared<SocketDestination>(*std::move(server), rest);
}

}  // namespace sluice::test::detail
