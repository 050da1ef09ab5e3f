#pragma once

#include <sluice/data/errors.hpp>
#include <sluice/data/migration.hpp>
#include <sluice/data/settings.hpp>
#include <sluice/data/sql.hpp>

namespace sluice::data {

/// A SQLite or PostgreSQL database. A cheap handle that is safe to share.
/// It closes once no copy, repository or pipeline refers to it.
class Database {
  using Where = detail::Where;

 public:
  /// Throws std::invalid_argument for a bad URL or setting, and ConnectionError for a file that cannot be opened.
  explicit Database(const DatabaseSettings& settings);
  // A template, because GCC would otherwise try to make a string of `{.url = "...", .max_connections = 4}`.
  template <std::convertible_to<std::string_view> Url>
  explicit Database(const Url& url) : Database(DatabaseSettings{.url = std::string(url)}) {}

  /// One statement, with its parameters written as `:name`.
  Sql sql(std::string text) const { return {core_, std::move(text)}; }

  /// Runs all that `work` does on this database in one transaction, which commits when it completes, and rolls back
  /// if it fails or is cancelled. The element waits for the commit. Inside another transaction, it joins that one.
  template <class T>
  Mono<T> transaction(Mono<T> work, Where where = Where::current()) const {
    const detail::Site site{"transaction", where};
    return Mono<T>(detail::gather(site, detail::in_transaction(site, core_, std::move(work).source()), {}));
  }

  /// The same, but elements pass at once, and only completion waits for the commit.
  template <class T>
  Flux<T> transaction(Flux<T> work, Where where = Where::current()) const {
    return Flux<T>(detail::in_transaction({"transaction", where}, core_, std::move(work).source()));
  }

  /// The same, for the Mono or Flux that `make_work()` returns for each subscriber. It may be a coroutine.
  template <std::invocable F>
  auto transaction(F make_work, Where where = Where::current()) const {
    if constexpr (detail::IsFlux<std::invoke_result_t<F>>) {
      return transaction(flux::defer(std::move(make_work), where), where);
    } else {
      return transaction(mono::defer(std::move(make_work), where), where);
    }
  }

  /// Applies, in order of version, those that the database has not had, and gives how many that was.
  Mono<int> migrate(const std::vector<Migration>& migrations) const;

  /// PostgreSQL's notifications on a channel. Fails on SQLite.
  /// `on_listening()` is called once the server is sure to send those that follow.
  Flux<Notification> listen(std::string channel, detail::Function<void()> on_listening = {},
                            Where where = Where::current()) const;

  /// Completes if the database answers a query. For a readiness check.
  Mono<void> ping() const;

  Engine engine() const noexcept { return core_->driver->dialect().engine; }
  PoolStatistics statistics() const { return core_->driver->statistics(); }

  /// For the rest of the layer.
  const detail::CorePtr& core() const noexcept { return core_; }

 private:
  detail::CorePtr core_;
};

}  // namespace sluice::data
