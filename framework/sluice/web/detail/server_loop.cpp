#include <sluice/web/detail/server_loop.hpp>

#include <sluice/reactive/detail/mailbox.hpp>

namespace sluice::detail {

ServerLoop::ServerLoop(const RouterFunction& router, const Limits& limits, std::optional<io::TlsContext> tls,
                       std::shared_ptr<ServerCounts> counts)
    : tls_(std::move(tls)), counts_(std::move(counts)) {
  environment_->home = loop_.mailbox();
  environment_->limits = limits;
  environment_->collected = {counts_, &counts_->collected_bytes};
  environment_->stopping = {counts_, &counts_->stopping};
  dispatcher_.emplace(router, environment_);
}

ServerLoop::~ServerLoop() {
  shut_down();
  loop_.join();
}

void ServerLoop::adopt(io::Descriptor socket, const io::Address& peer) {
  ++counts_->connections;
  if (loop_.mailbox()->is_current()) return open(std::move(socket), peer);
  loop_.mailbox()->post(
      [this, peer, held = std::make_unique<io::Descriptor>(std::move(socket))] { open(std::move(*held), peer); });
}

void ServerLoop::shut_down() {
  const ContextScope no_context;
  loop_.mailbox()->post([this] { begin_shutdown(); });
}

void ServerLoop::open(io::Descriptor socket, const io::Address& peer) {
  if (!stopping_) connections_.push_back(http::Connection::open(std::move(socket), peer, *this));
}

void ServerLoop::on_connection_closed() noexcept {
  --counts_->connections;
  quit_if_idle();
}

void ServerLoop::begin_shutdown() noexcept {
  if (std::exchange(stopping_, true)) return;
  environment_->on_handlers_finished = [this] { quit_if_idle(); };
  deadline_.start(limits().shutdown_timeout);
  for (auto* connection = connections_.front(); connection != nullptr; connection = connections_.after(*connection)) {
    connection->shut_down();
  }
  quit_if_idle();
}

void ServerLoop::quit_if_idle() noexcept {
  if (stopping_ && connections_.empty() && environment_->running_handlers == 0) loop_.quit();
}

void ServerLoop::cut_off_and_quit() noexcept {
  while (http::Connection* connection = connections_.front()) connection->cut_off();
  loop_.quit();
}

}  // namespace sluice::detail
