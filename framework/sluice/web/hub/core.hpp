#pragma once

#include <sluice/web/hub/history.hpp>

#include <atomic>

namespace sluice::hubs {

class Feed;

/// What the handles to a hub share, apart from the type of its events. Safe from any thread.
class Core {
 public:
  /// Throws std::invalid_argument for settings that cannot work.
  explicit Core(HubSettings settings);

  History& history() const noexcept { return *history_; }

  // The store's, with its failures as HubUnavailableError. They must be subscribed at once.

  Mono<void> append(const Record& record);
  Mono<Position> catch_up();

  /// The feed on the worker with this mailbox, or null.
  Feed* feed_on(const detail::Mailbox* worker);
  void set_feed(const detail::Mailbox* worker, Feed* feed);

  /// Whether this is the first time that the publishing code at `site` has gone unsubscribed.
  bool is_first_lapse(const std::string& site);

  std::atomic<std::size_t> subscribers = 0;

 private:
  template <class T>
  Mono<T> reporting_outage(Mono<T> call) const;

  const std::shared_ptr<History> history_;
  /// Set from a failure of the store until its next success, so that an outage is logged once.
  const std::shared_ptr<std::atomic<bool>> failing_ = std::make_shared<std::atomic<bool>>(false);
  std::mutex mutex_;
  std::vector<std::string> lapsed_sites_;
  std::unordered_map<const detail::Mailbox*, Feed*> feeds_;
  const std::unique_ptr<Store> store_;
};

/// Why a topic cannot have this name, if it cannot. Names often come from URLs, so it is a 400.
std::optional<Error> check_topic(std::string_view topic);

}  // namespace sluice::hubs
