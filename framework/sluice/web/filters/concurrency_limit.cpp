#include <sluice/web/filters/concurrency_limit.hpp>

#include <atomic>

namespace sluice {
namespace {

using FreeSlots = std::shared_ptr<std::atomic<std::size_t>>;

class SlotWatcher final : public detail::ResponseWatcher {
 public:
  explicit SlotWatcher(FreeSlots free) noexcept : free_(std::move(free)) {}
  ~SlotWatcher() override { ++*free_; }

 private:
  const FreeSlots free_;
};

bool take_slot(std::atomic<std::size_t>& free) {
  for (std::size_t count = free.load(); count > 0;) {
    if (free.compare_exchange_weak(count, count - 1)) return true;
  }
  return false;
}

}  // namespace

StockFilter concurrency_limit(std::size_t most) {
  if (most == 0) throw std::invalid_argument("concurrency_limit: the limit must be above zero");
  return {[free = std::make_shared<std::atomic<std::size_t>>(most)](
              const ServerRequest& request, const HandlerFunction& next) -> Mono<ServerResponse> {
    if (!take_slot(*free)) {
      return mono::error(ResponseStatusException(503, "too many requests are in progress").header("Retry-After", "1"));
    }
    detail::watch_response(request.state(), std::make_unique<SlotWatcher>(free));
    return next(request);
  }};
}

}  // namespace sluice
