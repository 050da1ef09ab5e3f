#include <sluice/redis/detail/resident.hpp>

#include <sluice/io/loop.hpp>

namespace sluice::redis {

void post_to_redis_loop(detail::Function<void()> task) {
  // Never destroyed, so that it can refuse what arrives while the process exits.
  static const auto* const mailbox = [] {
    static const io::Loop loop("sluice-redis");
    return new std::shared_ptr<detail::Mailbox>(loop.mailbox());
  }();
  // Connections are shared, so their timers and log lines must not carry one caller's Context.
  const ContextScope no_context;
  (*mailbox)->post(std::move(task));
}

}  // namespace sluice::redis
