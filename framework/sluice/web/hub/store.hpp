#pragma once

#include <sluice/reactive/mono.hpp>
#include <sluice/web/hub/errors.hpp>
#include <sluice/web/hub/position.hpp>
#include <sluice/web/hub/settings.hpp>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

// A store puts records in one order, and feeds them in that order to the Replica of every process that shares it,
// the publisher's own included. Cursors, replay, filters, snapshots, resets and fan-out all work on the Replica.
namespace sluice::hubs {

/// An event, or the completion of a topic. The views last for the call that it is passed to.
struct Record {
  std::string_view topic;
  /// The event's name, if it has one.
  std::string_view name;
  /// JSON, or any bytes on a hub of strings.
  std::string_view data;
  bool completes_topic = false;
};

/// One process's copy of a hub's recent history. It may be fed from any thread, by one at a time, and never calls
/// the store or a subscriber from inside these.
class Replica {
 public:
  /// Starts again, empty, as if it had seen and dropped everything up to `start`. This comes before the first
  /// `append`, and again whenever the next record would not follow the last: the store has lost records that the
  /// replica has, or trimmed ones that it lacks. Every present subscriber is reset.
  /// `completed` names the topics that were completed by then, oldest first.
  virtual void restart(Position start, const std::vector<std::string>& completed = {}) = 0;

  /// The record that directly follows the last, with a greater sequence. Its epoch may be a new one, if the store
  /// goes on from exactly that last record; ids of the earlier epochs then stay good.
  /// An event reopens a completed topic. `age` is how long the store has had the record.
  /// Throws, and changes nothing, if the sequence does not grow or the name has a line break in it.
  virtual void append(Position position, const Record& record, Duration age = {}) = 0;

  virtual bool is_completed(std::string_view topic) const = 0;

 protected:
  ~Replica() = default;
};

/// Called from any thread. Each Mono is subscribed at most once, straight away, so the work may start in the call.
/// The last handle to a hub destroys its store, on any thread, a loop included.
class Store {
 public:
  virtual ~Store() = default;

  /// Succeeds once the store has the record. Records from one thread keep their order, even if none is awaited.
  /// An event for a completed topic fails with TopicCompletedError; completing a topic again succeeds.
  virtual Mono<void> append(const Record& record) = 0;

  /// The position of the store's last record as of this call, before any later `append`, emitted once the replica
  /// has been fed that far. It is how a replica that lags, or has just started, tells an id that it has not reached
  /// from a foreign one. It must fail, not wait for ever, while the store is out of reach.
  virtual Mono<Position> catch_up() = 0;
};

/// Must not wait for the network. Throws std::invalid_argument for a URL that it cannot use.
using OpenStore = std::unique_ptr<Store> (*)(const HubSettings& settings, std::shared_ptr<Replica> replica);

/// Has `open` serve the URLs that begin with `<scheme>://`. Safe during static initialisation.
void register_store(std::string_view scheme, OpenStore open);

/// The store for `settings.url`. Throws std::invalid_argument if none is registered.
std::unique_ptr<Store> open_store(const HubSettings& settings, std::shared_ptr<Replica> replica);

}  // namespace sluice::hubs
