#include <sluice/web/hub/core.hpp>

#include <sluice/http/text.hpp>
#include <sluice/reactive/logging.hpp>
#include <sluice/reactive/mono_sources.hpp>

#include <algorithm>

namespace sluice::hubs {
namespace {

constexpr std::size_t longest_hub_name = 256;

HubSettings checked_hub_settings(HubSettings settings) {
  if (settings.max_events == 0 || settings.max_bytes == 0 || settings.max_age <= Duration::zero()) {
    throw std::invalid_argument(
        "a hub's max_events, max_bytes and max_age must be positive, since subscribers read from its history");
  }
  return settings;
}

std::optional<Error> check_event(const Record& record, const HubSettings& settings) {
  if (record.data.size() > settings.max_bytes) {
    return ResponseStatusException(413, "an event can be at most " + std::to_string(settings.max_bytes) + " bytes");
  }
  const std::string_view name = http::trim(record.name);
  if (name == reset_name || name == snapshot_name || name == "failure") {
    return std::invalid_argument("the event name " + http::in_quotes(name) + " is reserved");
  }
  if (record.name.size() > longest_hub_name || std::any_of(record.name.begin(), record.name.end(), http::is_control)) {
    return std::invalid_argument("an event's name must be one line of at most 256 bytes");
  }
  return check_topic(record.topic);
}

}  // namespace

std::optional<Error> check_topic(std::string_view topic) {
  if (!topic.empty() && topic.size() <= longest_hub_name) return std::nullopt;
  return ResponseStatusException(400, "a topic's name must be 1 to 256 bytes long");
}

Core::Core(HubSettings settings)
    : history_(std::make_shared<History>(checked_hub_settings(std::move(settings)))),
      store_(open_store(history_->settings(), history_)) {}

template <class T>
Mono<T> Core::reporting_outage(Mono<T> call) const {
  if (call.state().is_ready_empty()) return call;
  return call.do_on_complete([failing = failing_] { failing->store(false, std::memory_order_relaxed); })
      .on_error_resume([failing = failing_](Error error) {
        if (error.is<ResponseStatusException>()) return mono::error<T>(std::move(error));
        if (!failing->exchange(true)) logging::error(std::string("an event hub's store is failing: ") + error.what());
        return mono::error<T>(HubUnavailableError(std::move(error)));
      });
}

Mono<void> Core::append(const Record& record) {
  if (std::optional<Error> refusal = check_event(record, history_->settings())) return mono::error(*std::move(refusal));
  return reporting_outage(store_->append(record));
}

Mono<Position> Core::catch_up() { return reporting_outage(store_->catch_up()); }

bool Core::is_first_lapse(const std::string& site) {
  const std::lock_guard lock(mutex_);
  if (std::ranges::contains(lapsed_sites_, site)) return false;
  lapsed_sites_.push_back(site);
  return true;
}

Feed* Core::feed_on(const detail::Mailbox* worker) {
  const std::lock_guard lock(mutex_);
  const auto found = feeds_.find(worker);
  return found == feeds_.end() ? nullptr : found->second;
}

void Core::set_feed(const detail::Mailbox* worker, Feed* feed) {
  const std::lock_guard lock(mutex_);
  if (feed != nullptr) {
    feeds_[worker] = feed;
  } else {
    feeds_.erase(worker);
  }
}

}  // namespace sluice::hubs
