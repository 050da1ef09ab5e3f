#include <sluice/client/detail/client_core.hpp>

#include <sluice/client/detail/default_tls.hpp>
#include <sluice/client/detail/loop_pools.hpp>
#include <sluice/reactive/allow_blocking.hpp>
#include <sluice/reactive/detail/mailbox.hpp>
#include <sluice/reactive/detail/worker.hpp>

namespace sluice::detail {
namespace {

constinit std::atomic<std::uint64_t> clients_made = 0;

void check_client_settings(const WebClientSettings& settings) {
  const auto require = [](bool holds, std::string_view name, std::string_view rule = "above zero") {
    if (!holds) throw std::invalid_argument("a WebClient's " + std::string(name) + " must be " + std::string(rule));
  };
  require(settings.max_connections > 0, "max_connections");
  require(settings.connect_timeout > Duration::zero(), "connect_timeout");
  require(settings.pool_timeout > Duration::zero(), "pool_timeout");
  require(settings.response_timeout > Duration::zero(), "response_timeout");
  require(settings.idle_timeout > Duration::zero(), "idle_timeout");
  require(settings.ping_timeout > Duration::zero(), "ping_timeout");
  require(settings.max_body > 0, "max_body");
  require(settings.max_head > 0, "max_head");
  require(settings.max_json_depth >= 1 && settings.max_json_depth <= 1024, "max_json_depth", "from 1 to 1024");
}

}  // namespace

ClientCore::ClientCore(ClientSetup setup) : ClientSetup(std::move(setup)), id_(++clients_made) {
  check_client_settings(settings);
  const TlsClientSettings& files = settings.tls;
  if (files.ca.empty() && (!base_url || base_url->is_secure())) load_default_tls_early();
  const AllowBlocking once_for_each_client;
  if (!files.ca.empty()) anonymous_tls_ = io::TlsContext::for_client({.ca = files.ca});
  tls_ = files.certificate.empty() && files.key.empty() ? anonymous_tls_ : io::TlsContext::for_client(files);
}

ClientCore::~ClientCore() {
  for (const std::weak_ptr<Mailbox>& loop : loops_) {
    if (const auto mailbox = loop.lock()) mailbox->post([id = id_] { close_pools_of(id); });
  }
}

void ClientCore::remember_loop() const {
  const std::shared_ptr<Mailbox>& current = Worker::current().mailbox();
  const std::lock_guard lock(mutex_);
  std::erase_if(loops_, [&current](const auto& loop) { return loop.expired() || loop.lock() == current; });
  loops_.push_back(current);
}

}  // namespace sluice::detail
