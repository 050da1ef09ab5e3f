#include <sluice/client/detail/loop_pools.hpp>

#include <sluice/client/detail/client_core.hpp>
#include <sluice/io/loop.hpp>

#include <map>
#include <tuple>

namespace sluice::detail {
namespace {

class LoopPools;

constinit thread_local LoopPools* this_loops_pools = nullptr;

// The pools close when this is freed, by which time the loop has cancelled the subscriptions that were using them.
class LoopPools final : public Root {
 public:
  void abandon() noexcept override { this_loops_pools = nullptr; }

  ConnectionPool& find_or_add(const ClientCore& client, const Url& url, bool anonymous) {
    const auto found = pools_.find(std::tuple(client.id(), anonymous, url.origin()));
    if (found != pools_.end()) return *found->second;
    const WebClientSettings& settings = client.settings;
    DialPlan plan{.host = std::string(url.host()),
                  .port = url.port(),
                  .is_secure = url.is_secure(),
                  .tls = client.tls(anonymous),
                  .protocol = settings.protocol,
                  .timeout = settings.connect_timeout,
                  .ping_timeout = settings.ping_timeout,
                  .max_head = settings.max_head};
    client.remember_loop();
    const auto added = pools_.emplace(Key(client.id(), anonymous, url.origin()), nullptr).first;
    added->second = std::make_unique<ConnectionPool>(std::move(plan), settings, [this, key = added->first] {
      if (const auto unused = pools_.find(key); unused != pools_.end()) remove(unused);
    });
    return *added->second;
  }

  void remove_all_of(std::uint64_t client) noexcept {
    auto each = pools_.lower_bound(Key(client, false, {}));
    while (each != pools_.end() && std::get<0>(each->first) == client) remove(each++);
  }

 private:
  using Key = std::tuple<std::uint64_t, bool, std::string>;
  using Pools = std::map<Key, std::unique_ptr<ConnectionPool>, std::less<>>;

  void remove(Pools::iterator entry) noexcept {
    Worker::current().retire(entry->second.release());
    pools_.erase(entry);
  }

  Pools pools_;
};

}  // namespace

ConnectionPool& pool_for(const ClientCore& client, const Url& url, bool anonymous) {
  if (this_loops_pools == nullptr) this_loops_pools = new LoopPools;
  return this_loops_pools->find_or_add(client, url, anonymous && !client.settings.tls.certificate.empty());
}

void close_pools_of(std::uint64_t client) noexcept {
  if (this_loops_pools != nullptr) this_loops_pools->remove_all_of(client);
}

const std::shared_ptr<Mailbox>& loop_for_calls() {
  const Worker* loop = io::Loop::current();
  if (loop == &Worker::current()) return loop->mailbox();
  // Never destroyed, so that it can refuse what arrives while the process exits.
  static const auto* const mailbox = [] {
    static const io::Loop background("sluice-client");
    return new std::shared_ptr<Mailbox>(background.mailbox());
  }();
  return *mailbox;
}

}  // namespace sluice::detail
