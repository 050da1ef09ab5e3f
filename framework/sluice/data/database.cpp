#include <sluice/data/database.hpp>

#include <sluice/data/detail/migrator.hpp>

namespace sluice::data {

Database::Database(const DatabaseSettings& settings)
    : core_(std::make_shared<const detail::Core>(detail::open_driver(settings))) {}

Mono<int> Database::migrate(const std::vector<Migration>& migrations) const {
  return detail::apply_migrations(*this, migrations);
}

Flux<Notification> Database::listen(std::string channel, detail::Function<void()> on_listening, Where where) const {
  auto subscribe = [core = core_, channel = std::move(channel)](detail::Receiver& down) {
    core->driver->listen(channel, down);
  };
  auto is_real = [on_listening = std::move(on_listening)](const Notification& notification) {
    if (notification.channel.empty() && on_listening) on_listening();
    return !notification.channel.empty();
  };
  return Flux<Notification>(detail::make_source({"listen", where}, std::move(subscribe)))
      .filter(std::move(is_real), where);
}

Mono<void> Database::ping() const { return sql("SELECT 1").then(); }

}  // namespace sluice::data
