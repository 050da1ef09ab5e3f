#pragma once

#include <sluice/json/byte_buffer.hpp>
#include <sluice/web/hub/selection.hpp>
#include <sluice/web/hub/statistics.hpp>

namespace sluice::hubs {

/// The part of a Hub that does not depend on the type of its events.
class UntypedHub {
 public:
  /// Ends the topic's present and later streams, once they have its events, and refuses further events.
  /// A stream of several topics ends when all are completed. Like `publish`, it acts when subscribed.
  Mono<void> complete(std::string_view topic, detail::Where where = detail::Where::current()) const;
  void complete_and_forget(std::string_view topic) const;

  /// The id of the hub's latest event. Read it before the state that a page is made from, and have the page pass it
  /// as `?lastEventId=`: its stream then misses nothing that happened in between.
  Mono<std::string> current_id() const;

  HubStatistics statistics() const;

 protected:
  explicit UntypedHub(HubSettings settings);

  Mono<void> append_when_subscribed(detail::Site site, const Record& record) const;
  void append_now(const Record& record) const;

  std::shared_ptr<Core> core_;
};

}  // namespace sluice::hubs
