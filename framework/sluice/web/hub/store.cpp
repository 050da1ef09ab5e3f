#include <sluice/web/hub/store.hpp>

#include <sluice/http/text.hpp>
#include <sluice/web/hub/memory_store.hpp>

#include <mutex>

namespace sluice::hubs {
namespace {

class StoreRegistry {
 public:
  static StoreRegistry& instance() {
    static StoreRegistry registry;
    return registry;
  }

  void add(std::string_view scheme, OpenStore open) {
    const std::lock_guard lock(mutex_);
    stores_.emplace_back(scheme, open);
  }

  OpenStore find(std::string_view scheme) {
    const std::lock_guard lock(mutex_);
    for (const auto& [known, open] : stores_) {
      if (http::equals_ignoring_case(known, scheme)) return open;
    }
    return nullptr;
  }

 private:
  std::mutex mutex_;
  std::vector<std::pair<std::string, OpenStore>> stores_;
};

}  // namespace

void register_store(std::string_view scheme, OpenStore open) { StoreRegistry::instance().add(scheme, open); }

std::unique_ptr<Store> open_store(const HubSettings& settings, std::shared_ptr<Replica> replica) {
  const std::string_view url = http::trim(settings.url);
  if (url.empty()) return open_memory_store(std::move(replica));
  // Messages never quote the whole URL, which may hold a password.
  const std::size_t scheme_size = url.find("://");
  if (scheme_size == std::string_view::npos) {
    throw std::invalid_argument("a hub's URL must be empty, or begin with a scheme as redis://localhost:6379 does");
  }
  const std::string_view scheme = url.substr(0, scheme_size);
  if (const OpenStore open = StoreRegistry::instance().find(scheme)) return open(settings, std::move(replica));
  throw std::invalid_argument("this program has no hub store for " + http::in_quotes(scheme) +
                              " URLs; the one for Redis comes with sluice::redis");
}

}  // namespace sluice::hubs
