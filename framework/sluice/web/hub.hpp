#pragma once

#include <sluice/web/hub/hub_stream.hpp>
#include <sluice/web/hub/untyped_hub.hpp>

#include <initializer_list>

namespace sluice {

/// Events on named topics, which each subscriber gets once and in order, across reconnects, or is told that it
/// cannot. A `T` is a std::string, or anything that JSON can write; filters and typed streams must also read it.
/// A Hub is a cheap handle, safe on any thread: copies are the same hub.
template <class T>
class Hub : public hubs::UntypedHub {
 public:
  Hub() : Hub(HubSettings{}) {}
  /// Throws std::invalid_argument for a URL or bound that cannot work.
  explicit Hub(HubSettings settings) : UntypedHub(std::move(settings)) {}

  /// Publishes when subscribed, and succeeds once the store has the event. A `name` is what a browser gives to
  /// `addEventListener`. If the Mono is never subscribed, the log says so.
  [[nodiscard("nothing is published until this is subscribed: return it, or call publish_and_forget")]] Mono<void>
  publish(std::string_view topic, const T& value, std::string_view name = {},
          detail::Where where = detail::Where::current()) const {
    return append_when_subscribed({"publish", where}, {topic, name, hubs::encode(value).view()});
  }

  /// Publishes now, without waiting for the store. One thread's events keep their order. A failure is only logged.
  void publish_and_forget(std::string_view topic, const T& value, std::string_view name = {}) const {
    append_now({topic, name, hubs::encode(value).view()});
  }

  /// The events of these topics, in the order they were published. A bad name, or too many, throws a 400.
  HubStream<T> subscribe(std::vector<std::string> topics) const {
    return HubStream<T>(hubs::select(core_, std::move(topics)));
  }
  HubStream<T> subscribe(std::initializer_list<std::string_view> topics) const {
    return subscribe(std::vector<std::string>(topics.begin(), topics.end()));
  }
  HubStream<T> subscribe(std::string_view topic) const { return subscribe({topic}); }
};

}  // namespace sluice
