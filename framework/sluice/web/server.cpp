#include <sluice/web/server.hpp>

#include <sluice/io/listener.hpp>
#include <sluice/reactive/detail/mailbox.hpp>
#include <sluice/web/detail/server_loop.hpp>

#include <algorithm>
#include <thread>

namespace sluice {
namespace {

/// Leaves descriptors for files, upstream calls and the loops themselves.
std::size_t connection_cap(const Limits& limits) {
  const std::size_t descriptors = io::descriptor_limit();
  const std::size_t reserved = std::min(std::max<std::size_t>(64, descriptors / 16), descriptors / 2);
  return std::min(limits.max_connections, descriptors - reserved);
}

bool is_in_a_pipeline() {
  const detail::Worker* worker = detail::this_thread.worker;
  return worker != nullptr && !worker->replaces_all_schedulers();
}

}  // namespace

/// The first loop accepts, and deals connections out in turn. That spreads them evenly, and unlike
/// SO_REUSEPORT it cannot share the port with another process.
class Server::Running final : private io::Listener::Events {
 public:
  Running(const RouterFunction& routes, const ServerSettings& settings)
      : max_connections_(connection_cap(settings.limits)) {
    const unsigned threads = settings.threads > 0 ? settings.threads : usable_cores();
    for (unsigned made = 0; made < threads; ++made) {
      loops_.push_back(std::make_unique<detail::ServerLoop>(routes, settings.limits, counts_));
    }
    listening_ = io::listen_on(settings.host, settings.port);
    on_first_loop([this] { listener_.emplace(std::move(listening_.descriptor), static_cast<Events&>(*this)); });
  }

  ~Running() {
    begin_stopping();
    join();
  }

  const io::Address& address() const noexcept { return listening_.address; }

  void begin_stopping() {
    on_first_loop([this] {
      listener_.reset();
      for (const auto& loop : loops_) loop->shut_down();
    });
  }

  void join() {
    for (const auto& loop : loops_) loop->loop().join();
  }

 private:
  void on_first_loop(detail::Function<void()> task) { loops_.front()->loop().mailbox()->post(std::move(task)); }

  bool has_room_for_connection() noexcept override { return counts_->connections < max_connections_; }

  void on_connection(io::Descriptor socket, const io::Address& peer) noexcept override {
    loops_[next_loop_++ % loops_.size()]->adopt(std::move(socket), peer);
  }

  const std::size_t max_connections_;
  const std::shared_ptr<detail::ServerCounts> counts_ = std::make_shared<detail::ServerCounts>();
  std::vector<std::unique_ptr<detail::ServerLoop>> loops_;
  io::ListeningSocket listening_;
  std::optional<io::Listener> listener_;
  std::size_t next_loop_ = 0;
};

Server Server::start(const RouterFunction& routes, const ServerSettings& settings) {
  return Server(std::make_unique<Running>(routes, settings));
}

Server::Server(std::unique_ptr<Running> running) noexcept : running_(std::move(running)) {}

Server::Server(Server&&) noexcept = default;

Server& Server::operator=(Server other) noexcept {
  running_.swap(other.running_);
  return *this;
}

Server::~Server() {
  // A loop cannot wait for itself, so a handler that destroys its server leaves the waiting to another thread.
  if (running_ && io::Loop::current() != nullptr) std::thread([running = std::move(running_)] {}).detach();
}

std::uint16_t Server::port() const noexcept { return running_->address().port; }

std::string Server::url() const { return "http://" + running_->address().to_string(); }

void Server::stop() const {
  if (!running_) return;
  running_->begin_stopping();
  if (!is_in_a_pipeline()) running_->join();
}

}  // namespace sluice
