#pragma once

#include <sluice/reactive/demand.hpp>
#include <sluice/reactive/detail/traits.hpp>
#include <sluice/reactive/error.hpp>

#include <memory>

// The Reactive Streams interfaces, for sources and consumers that you write yourself.
namespace sluice {

/// A subscriber's handle on its source. Those that Sluice hands out are safe from any thread, at any time.
class Subscription {
 public:
  virtual ~Subscription() = default;

  /// Asks for `count` more elements. A count below one is an error.
  virtual void request(Demand count) = 0;
  virtual void cancel() = 0;
};

/// Gets `on_subscribe`, then as many elements as it requests, then at most one of `on_error` and `on_complete`.
template <class T>
class Subscriber {
 public:
  virtual ~Subscriber() = default;

  virtual void on_subscribe(std::shared_ptr<Subscription> subscription) = 0;
  virtual void on_next(detail::Element<T> value) = 0;
  virtual void on_error(Error error) = 0;
  virtual void on_complete() = 0;
};

/// A source. It may signal its subscriber from any thread, one signal at a time. `flux::from` makes it a Flux.
template <class T>
class Publisher {
 public:
  using published_type = T;

  virtual ~Publisher() = default;

  virtual void subscribe(std::shared_ptr<Subscriber<T>> subscriber) = 0;
};

/// A step that subscribes to one stream and publishes another.
template <class In, class Out>
class Processor : public Subscriber<In>, public Publisher<Out> {};

}  // namespace sluice
