#pragma once

#include <sluice/web/detail/response_body.hpp>
#include <sluice/web/hub/entry.hpp>

namespace sluice::hubs {

class Core;

/// What a subscription is to deliver.
struct Selection {
  std::shared_ptr<Core> core;
  /// Each once.
  std::vector<std::string> topics;
  /// Empty to take every event.
  detail::Function<bool(const Entry&)> accepts;
  /// If set, at most one std::string: the data of the snapshot to begin with.
  detail::Source snapshot;
  /// The id to resume after, if not empty.
  std::string last_id;
  bool from_history = false;
  bool latest_only = false;
  /// Whether events that are ready together may come as one element.
  bool takes_runs = false;
};

/// Throws a 400 for too many topics, none, or a bad name.
Selection select(std::shared_ptr<Core> core, std::vector<std::string> topics);

/// A stream of Delivery.
detail::Source entries_of(detail::Site site, Selection selection);

/// The same as an event stream, which resumes from the id that its request carries.
detail::Ref<const detail::ResponseBody> response_body_of(Selection selection);

}  // namespace sluice::hubs
