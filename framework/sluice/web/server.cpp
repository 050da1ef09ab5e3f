#include <sluice/web/server.hpp>

#include <sluice/io/listener.hpp>
#include <sluice/reactive/detail/mailbox.hpp>
#include <sluice/reactive/logging.hpp>
#include <sluice/web/detail/server_loop.hpp>
#include <sluice/web/detail/settings/server_settings.hpp>
#include <sluice/web/detail/task_runner.hpp>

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

void reload_certificate(const io::TlsContext& tls) {
  try {
    if (tls.reload()) logging::info("new connections get the new TLS certificate");
  } catch (const std::runtime_error& failure) {
    logging::warning(std::string(failure.what()) + "; the earlier certificate stays in use");
  }
}

}  // namespace

/// The first loop accepts, and deals connections out in turn. That spreads them evenly, and unlike
/// SO_REUSEPORT it cannot share the port with another process.
class Server::Running final : private io::Listener::Events {
 public:
  Running(Application application, const ServerSettings& settings)
      : max_connections_(connection_cap(settings.limits)), drain_delay_(settings.drain_delay) {
    if (!settings.tls.certificate.empty()) {
      tls_ = io::TlsContext::for_server(settings.tls);
      application.every(settings.tls.reload_interval, [tls = *tls_] { reload_certificate(tls); });
    }
    const unsigned threads = settings.threads > 0 ? settings.threads : usable_cores();
    for (unsigned made = 0; made < threads; ++made) {
      loops_.push_back(std::make_unique<detail::ServerLoop>(application.routes(), settings.limits, tls_, counts_));
    }
    listening_ = io::listen_on(settings.host, settings.port);
    for (const detail::PeriodicTask& task : application.tasks()) {
      tasks_.push_back(std::make_unique<detail::TaskRunner>(task, settings.limits.shutdown_timeout));
    }
    on_first_loop([this] { listener_.emplace(std::move(listening_.descriptor), static_cast<Events&>(*this)); });
  }

  ~Running() {
    begin_stopping();
    join();
  }

  const io::Address& address() const noexcept { return listening_.address; }

  bool is_secure() const noexcept { return tls_.has_value(); }

  void begin_stopping() {
    if (counts_->stopping.exchange(true)) return;
    on_first_loop([this] {
      if (drain_delay_ <= Duration::zero()) return close();
      drained_.start(drain_delay_);
    });
  }

  void join() {
    for (const auto& loop : loops_) loop->loop().join();
    for (const auto& task : tasks_) task->join();
  }

 private:
  void on_first_loop(detail::Function<void()> task) { loops_.front()->loop().mailbox()->post(std::move(task)); }

  void close() noexcept {
    listener_.reset();
    for (const auto& task : tasks_) task->shut_down();
    for (const auto& loop : loops_) loop->shut_down();
  }

  bool has_room_for_connection() noexcept override { return counts_->connections < max_connections_; }

  void on_connection(io::Descriptor socket, const io::Address& peer) noexcept override {
    loops_[next_loop_++ % loops_.size()]->adopt(std::move(socket), peer);
  }

  const std::size_t max_connections_;
  const Duration drain_delay_;
  std::optional<io::TlsContext> tls_;
  const std::shared_ptr<detail::ServerCounts> counts_ = std::make_shared<detail::ServerCounts>();
  std::vector<std::unique_ptr<detail::ServerLoop>> loops_;
  std::vector<std::unique_ptr<detail::TaskRunner>> tasks_;
  detail::Timer drained_{detail::callback<&Running::close>(this)};
  io::ListeningSocket listening_;
  std::optional<io::Listener> listener_;
  std::size_t next_loop_ = 0;
};

Server Server::start(const Application& application, const ServerSettings& settings) {
  if (const auto errors = detail::check_server_settings(settings); !errors.empty()) {
    throw std::invalid_argument(errors.front().field + ": " + errors.front().message);
  }
  return Server(std::make_unique<Running>(application, settings));
}

Server::Server(std::unique_ptr<Running> running) noexcept : running_(std::move(running)) {}

Server::Server(Server&&) noexcept = default;

Server& Server::operator=(Server other) noexcept {
  running_.swap(other.running_);
  return *this;
}

Server::~Server() {
  // A pipeline or a task that destroys its server cannot wait for itself, so it leaves the waiting to another thread.
  const bool is_inside = is_in_a_pipeline() || detail::TaskRunner::is_on_a_task_thread();
  if (running_ && is_inside) std::thread([running = std::move(running_)] {}).detach();
}

std::uint16_t Server::port() const noexcept { return running_->address().port; }

std::string Server::url() const {
  return (running_->is_secure() ? "https://" : "http://") + running_->address().to_string();
}

void Server::stop() const {
  if (!running_) return;
  running_->begin_stopping();
  if (!is_in_a_pipeline()) running_->join();
}

}  // namespace sluice
