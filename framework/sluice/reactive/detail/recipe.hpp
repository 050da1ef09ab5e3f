#pragma once

#include <sluice/reactive/context.hpp>
#include <sluice/reactive/demand.hpp>
#include <sluice/reactive/detail/item.hpp>
#include <sluice/reactive/detail/ref.hpp>

#include <atomic>
#include <optional>
#include <source_location>
#include <string>

namespace sluice::detail {

class Receiver;
class WorkerPool;

using Where = std::source_location;

/// An operator's name, and the line of user code that added it. A step that lacks either stays out of errors' trails.
struct Site {
  const char* name;
  Where where;
};

/// As in `map (routes.cpp:12)`.
std::string describe(const Site& site);

/// Takes the elements of a source that needs no subscription.
class ItemTaker {
 public:
  virtual void take(Item item) noexcept = 0;

 protected:
  ~ItemTaker() = default;
};

/// One step of a pipeline, before it runs: immutable, and shared between subscriptions and threads.
class Recipe : public Counted {
 public:
  explicit Recipe(Site site, WorkerPool* placement = nullptr) noexcept : site_(site), placement_(placement) {}

  /// Starts a subscription on the current worker, and calls `down.on_subscribe` before it returns.
  /// The caller keeps the recipe until the stage that `down` was given is destroyed.
  virtual void subscribe(Receiver& down) const noexcept = 0;

  /// The value of a `just` that has one owner, who may take it instead of subscribing.
  virtual std::optional<Item> sole_value() const noexcept { return std::nullopt; }

  /// If the whole stream is at hand, cannot fail and has at most `at_most` elements, gives them to `taker` and
  /// returns true. The caller then drops the recipe, whose elements may have been moved from.
  virtual bool give_all(Demand at_most, ItemTaker& taker) const noexcept {
    const std::optional<Item> value = at_most > 0 ? sole_value() : std::nullopt;
    if (value) taker.take(*value);
    return value.has_value();
  }

  const Site& site() const noexcept { return site_; }
  /// The scheduler that an upstream `publish_on` wants this step to run on, if any.
  WorkerPool* placement() const noexcept { return placement_; }

 private:
  Site site_;
  WorkerPool* placement_;
};

/// A Mono or a Flux without its element type.
using Source = Ref<const Recipe>;

// NOLINTNEXTLINE(bugprone-dynamic-static-initializers): constinit
extern constinit std::atomic<bool> operator_debug;

Receiver& add_to_trail(const Site& site, Receiver& down) noexcept;

/// Whether errors are to record the steps that they pass: under the debug switch, or upstream of a `checkpoint`.
inline bool records_trails() noexcept {
  const ContextData* context = this_thread.context;
  return operator_debug.load(std::memory_order_relaxed) || (context != nullptr && context->hooks.leaves_trail);
}

/// The receiver that the step at `site` signals: usually `down` itself.
inline Receiver& with_trail(const Site& site, Receiver& down) noexcept {
  return records_trails() ? add_to_trail(site, down) : down;
}

template <class Subscribe>
class RecipeOf final : public Recipe {
 public:
  RecipeOf(Site site, WorkerPool* placement, Subscribe&& subscribe)
      : Recipe(site, placement), subscribe_(std::move(subscribe)) {}

  void subscribe(Receiver& down) const noexcept override { subscribe_(with_trail(site(), down)); }

 private:
  Subscribe subscribe_;
};

/// A source whose subscriptions are started by `subscribe(down)`. Stages may point into its captures.
template <class Subscribe>
Source make_source(Site site, Subscribe subscribe, WorkerPool* placement = nullptr) {
  return make_ref<RecipeOf<Subscribe>>(site, placement, std::move(subscribe));
}

/// A step after `upstream`, which puts a new `OperatorType(down, settings...)` into each subscription.
/// The stage may keep references to the settings.
template <class OperatorType, class... Settings>
Source make_operator(Site site, Source upstream, Settings... settings) {
  WorkerPool* placement = upstream->placement();
  auto subscribe = [upstream = std::move(upstream), ... settings = std::move(settings)](Receiver& down) {
    upstream->subscribe(*new OperatorType(down, settings...));
  };
  return make_source(site, std::move(subscribe), placement);
}

}  // namespace sluice::detail
