#pragma once

#include <sluice/reactive/detail/broadcast_rules.hpp>
#include <sluice/reactive/detail/function.hpp>
#include <sluice/reactive/detail/recipe.hpp>
#include <sluice/reactive/disposable.hpp>
#include <sluice/reactive/error.hpp>

namespace sluice {

/// A shared source was stopped under its subscribers: by `dispose()`, or because the scheduler it ran on shut down.
struct DisconnectedError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

namespace detail {

/// How long a finished run is replayed, given a Mono's value or the error. With neither, it completed.
using TimeToLive = Function<Duration(const Item* value, const Error* error)>;

/// A source whose subscribers all hear one run of another, which starts only when it is connected.
/// The run lives on the worker that connected it, under that caller's Context.
class Connectable : public Recipe {
 public:
  using Recipe::Recipe;

  /// Starts a run unless there is one, and returns what stops it.
  virtual Disposable connect() const = 0;
  /// Connects when the `count`-th subscriber comes, and never disconnects.
  virtual Source auto_connect(Site site, Demand count) const = 0;
  /// Connects when `count` subscribers are there, and disconnects `grace` after the last has left.
  virtual Source ref_count(Site site, Demand count, Duration grace) const = 0;
};

/// Keeps `prefetch` elements requested ahead of the slowest subscriber. With no subscriber, elements are discarded.
/// Once a run has ended, subscribers wait for the next.
Ref<const Connectable> publish(Site site, Source source, Copier copy, Demand prefetch);

/// Keeps `history` elements requested ahead of the slowest subscriber, and replays as many to new ones.
/// `ttl` limits the age of those, and how long after its end a run is replayed before another is started.
Ref<const Connectable> replay(Site site, Source source, Copier copy, Demand history, Duration ttl);

/// `replay` for a Mono, whose value is requested at once.
Ref<const Connectable> replay_result(Site site, Source source, Copier copy, TimeToLive ttl);

TimeToLive fixed_ttl(const Site& site, Duration ttl);

}  // namespace detail
}  // namespace sluice
