#pragma once

#include <sluice/web/hub/codec.hpp>
#include <sluice/web/hub/selection.hpp>
#include <sluice/web/server_response.hpp>

namespace sluice {

enum class HubEventKind : std::uint8_t {
  event,
  snapshot,
  /// Events were missed. The stream goes on as a new one would begin.
  reset,
};

/// What a consumer in this process gets from a hub.
template <class T>
struct HubEvent {
  HubEventKind kind;
  /// What to pass to `after`, to go on from here. Empty for a reset.
  std::string id;
  /// Empty for a snapshot or a reset.
  std::string topic;
  std::string name;
  /// Absent only for a reset.
  std::optional<T> data;
};

/// Some of a hub's events. Return it from a handler, or give it to `ServerResponse::body`, and it is an event stream
/// that resumes from the request's `Last-Event-ID` or `?lastEventId=`. Like a Flux, it does nothing until then, and
/// each method gives a new one. Unless told otherwise, it begins with the first event after it is subscribed.
template <class T>
class [[nodiscard]] HubStream {
  using Where = detail::Where;
  using Entry = hubs::Entry;

 public:
  using event_type = T;

  /// Only the events for which `accepts(value)` is true. It runs on the subscriber's own worker.
  template <class F>
  HubStream filter(F accepts) const {
    HubStream next = *this;
    next.selection_.accepts = [earlier = selection_.accepts, accepts = std::move(accepts)](const Entry& entry) {
      return (!earlier || earlier(entry)) && detail::call(accepts, hubs::value_of<T>(entry));
    };
    return next;
  }

  /// A subscriber that is behind gets only the latest event of each topic, and is reset only if that is gone too.
  HubStream latest_only() const {
    HubStream next = *this;
    next.selection_.latest_only = true;
    return next;
  }

  /// Begins, and goes on after a reset, with all the history that is retained.
  HubStream from_history() const {
    HubStream next = *this;
    next.selection_.from_history = true;
    next.selection_.snapshot = {};
    return next;
  }

  /// Begins, and goes on after a reset, with what `load()` gives: a value, an optional or a Mono, of any type.
  /// Every event published once `load` has been called follows, so the first few may already be in the snapshot.
  template <class F>
  HubStream from_snapshot(F load, Where where = Where::current()) const {
    using Result = detail::Stored<decltype(detail::call(load))>;
    static_assert(!detail::IsFlux<Result>, "a snapshot is one value; gather a Flux with collect_list()");
    if constexpr (detail::IsMono<Result>) {
      return with_snapshot(mono::defer(std::move(load), where));
    } else {
      return with_snapshot(mono::from_callable(std::move(load), where));
    }
  }

  /// Resumes after the event with this id, unless it is empty or a request carries its own.
  HubStream after(std::string id) const {
    HubStream next = *this;
    next.selection_.last_id = std::move(id);
    return next;
  }

  /// For a consumer in this process. Throws IllegalStateError if there is a snapshot that is not a `T`.
  Flux<HubEvent<T>> events(Where where = Where::current()) const {
    return entries({"events", where}).map([](const Entry* entry) {
      if (entry->kind == Entry::Kind::reset) return HubEvent<T>{HubEventKind::reset};
      return HubEvent<T>{entry->kind == Entry::Kind::event ? HubEventKind::event : HubEventKind::snapshot,
                         hubs::format_id(entry->position), std::string(entry->record().topic),
                         std::string(entry->record().name), hubs::value_of<T>(*entry)};
    });
  }

  /// Only the data of `events()`. A reset fails with MissedEventsError, unless a snapshot makes up for it.
  Flux<T> values(Where where = Where::current()) const {
    return entries({"values", where})
        .filter([recovers = static_cast<bool>(selection_.snapshot)](const Entry* entry) {
          if (entry->kind == Entry::Kind::reset && !recovers) throw MissedEventsError();
          return entry->kind != Entry::Kind::reset;
        })
        .map([](const Entry* entry) { return hubs::value_of<T>(*entry); });
  }

  operator Mono<ServerResponse>() const { return ServerResponse::ok().body(*this); }

  // For the framework.

  explicit HubStream(hubs::Selection selection) noexcept : selection_(std::move(selection)) {}
  detail::Ref<const detail::ResponseBody> response_body() && { return hubs::response_body_of(std::move(selection_)); }

 private:
  template <class S>
  HubStream with_snapshot(const Mono<S>& snapshot) const {
    HubStream next = *this;
    next.selection_.from_history = false;
    next.selection_.snapshot =
        snapshot.map([](const S& value) { return std::string(hubs::encode(value).view()); }).source();
    next.snapshot_has_other_type_ = !std::is_same_v<S, T>;
    return next;
  }

  Flux<const Entry*> entries(detail::Site site) const {
    if (selection_.snapshot && snapshot_has_other_type_) {
      throw IllegalStateError(detail::describe(site) + " needs a snapshot of the same type as the hub's events");
    }
    return Flux<hubs::Delivery>(hubs::entries_of(site, selection_))
        .map([](hubs::Delivery delivery) { return delivery.entry; })
        .filter([](const Entry* entry) { return entry->kind != Entry::Kind::mark; });
  }

  hubs::Selection selection_;
  bool snapshot_has_other_type_ = false;
};

}  // namespace sluice
