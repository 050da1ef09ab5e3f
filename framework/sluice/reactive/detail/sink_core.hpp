#pragma once

#include <sluice/reactive/detail/broadcast_rules.hpp>
#include <sluice/reactive/detail/recipe.hpp>
#include <sluice/reactive/emit_result.hpp>
#include <sluice/reactive/error.hpp>

#include <optional>

namespace sluice::detail {

/// A sink without its element type: a source that any threads may feed at once.
class SinkCore : public Recipe {
 public:
  using Recipe::Recipe;

  /// Moves from `item` only if the result is `ok`.
  virtual EmitResult push(Item item) const noexcept = 0;
  virtual EmitResult finish(std::optional<Error> error) const noexcept = 0;
  virtual std::size_t subscriber_count() const noexcept = 0;

  /// `push`, where an overflow fails the sink.
  void push_or_fail(Item item) const noexcept;
  /// `finish`, where an error that comes too late is logged.
  void fail_or_log(const Error& error) const noexcept;
};

/// For one subscriber. Up to `capacity` elements wait for it to come, or to ask.
Ref<const SinkCore> unicast_sink(Site site, Demand capacity);

/// For any number of subscribers. Throws std::invalid_argument if a bound in `rules` is out of range.
Ref<const SinkCore> broadcast_sink(Site site, const BroadcastRules& rules);

}  // namespace sluice::detail
