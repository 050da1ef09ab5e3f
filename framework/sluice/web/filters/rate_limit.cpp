#include <sluice/web/filters/rate_limit.hpp>

#include <sluice/reactive/detail/timer.hpp>

#include <algorithm>
#include <list>
#include <mutex>
#include <unordered_map>

namespace sluice {
namespace {

std::string network_of(const ServerRequest& request) {
  const io::Address& address = request.remote_address();
  return {address.bytes.begin(), address.is_ipv4() ? address.bytes.end() : address.bytes.begin() + 8};
}

/// The generic cell rate algorithm: all that is kept of a client is when its allowance will be whole again.
class RateLimiter {
 public:
  explicit RateLimiter(const RateLimitOptions& options)
      : cost_(options.period / static_cast<Duration::rep>(options.requests)),
        burst_(cost_ * static_cast<Duration::rep>(options.requests)),
        max_clients_(options.max_clients) {}

  /// Counts a request, or gives how long its client must wait.
  Duration admit(std::string key, Instant now) {
    const std::lock_guard lock(mutex_);
    while (!clients_.empty() && clients_.front().whole_at <= now) {
      by_key_.erase(clients_.front().key);
      clients_.pop_front();
    }
    auto known = by_key_.find(key);
    if (known == by_key_.end()) {
      if (clients_.size() >= max_clients_) return charge(overflow_whole_at_, now);
      const auto added = clients_.insert(clients_.end(), {std::move(key), now});
      known = by_key_.emplace(added->key, added).first;
    }
    clients_.splice(clients_.end(), clients_, known->second);
    return charge(known->second->whole_at, now);
  }

 private:
  struct Client {
    std::string key;
    Instant whole_at;
  };

  Duration charge(Instant& whole_at, Instant now) const {
    const Instant after_this = std::max(whole_at, now) + cost_;
    const Duration wait = after_this - now - burst_;
    if (wait <= Duration::zero()) whole_at = after_this;
    return wait;
  }

  const Duration cost_;
  const Duration burst_;
  const std::size_t max_clients_;
  std::mutex mutex_;
  /// The least recently seen first, so each is forgotten within a period of its last request.
  std::list<Client> clients_;
  std::unordered_map<std::string_view, std::list<Client>::iterator> by_key_;
  Instant overflow_whole_at_;
};

}  // namespace

StockFilter rate_limit(RateLimitOptions options) {
  if (options.requests == 0 || options.period <= Duration::zero()) {
    throw std::invalid_argument("rate_limit: requests and period must both be above zero");
  }
  if (!options.key) options.key = &network_of;
  return {[limiter = std::make_shared<RateLimiter>(options), key = options.key](
              const ServerRequest& request, const HandlerFunction& next) -> Mono<ServerResponse> {
    const Duration wait = limiter->admit(key(request), detail::now());
    if (wait <= Duration::zero()) return next(request);
    const auto seconds = std::chrono::ceil<std::chrono::seconds>(wait).count();
    return mono::error(
        ResponseStatusException(429, "too many requests").header("Retry-After", std::to_string(seconds)));
  }};
}

}  // namespace sluice
