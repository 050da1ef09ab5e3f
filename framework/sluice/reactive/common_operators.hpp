#pragma once

#include <sluice/reactive/detail/steps.hpp>
#include <sluice/reactive/operators/filter.hpp>
#include <sluice/reactive/operators/from_iterable.hpp>
#include <sluice/reactive/operators/handle.hpp>
#include <sluice/reactive/operators/hop.hpp>
#include <sluice/reactive/operators/map.hpp>
#include <sluice/reactive/operators/race.hpp>
#include <sluice/reactive/operators/stamp.hpp>
#include <sluice/reactive/operators/subscribe.hpp>
#include <sluice/reactive/sequencing_operators.hpp>

namespace sluice {

/// The operators that Mono and Flux both have, with more in its bases: SequencingOperators, RecoveringOperators and
/// WatchingOperators. Each returns a new pipeline and leaves this one as it was.
/// The trailing `Where` of each records the caller's line; leave it out.
template <template <class> class Self, class T>
class CommonOperators : public SequencingOperators<Self, T> {
 protected:
  using Value = detail::Element<T>;
  using Item = detail::Item;
  using Where = detail::Where;
  using SequencingOperators<Self, T>::upstream;

 public:
  using value_type = T;

  // Transforming

  /// Replaces each element with `transform(element)`.
  template <class F>
  auto map(F transform, Where where = Where::current()) const& {
    return Self<T>(this->self()).map(std::move(transform), where);
  }
  template <class F>
  auto map(F transform, Where where = Where::current()) && {
    static_assert(!std::is_void_v<T>, "a Mono<void> has no value to map; go on with then() or then_return()");
    using Out = detail::ResultWith<F, Value>;
    static_assert(!std::is_void_v<Out>, "map's callback must return a value; for a side effect use do_on_next");
    return detail::apply_step<Self<Out>>({"map", where}, expiring(),
                                         detail::MapStep<Value, Out, F>{std::move(transform)});
  }

  /// Keeps the elements for which `accepts(element)` is true.
  template <class F>
  Self<T> filter(F accepts, Where where = Where::current()) const {
    return Self<T>(
        detail::make_operator<detail::FilterStage<Value, F>>({"filter", where}, upstream(), std::move(accepts)));
  }

  /// Replaces each element with the value of the std::optional `transform(element)`, and drops it if there is none.
  template <class F>
  auto map_not_null(F transform, Where where = Where::current()) const {
    using Result = detail::ResultWith<F, Value>;
    static_assert(detail::is_instance_of<Result, std::optional>, "map_not_null's callback must return a std::optional");
    auto handler = [transform = std::move(transform)](detail::HeldItem&, Item item, detail::Round& round) {
      if (Result result = detail::call_with(transform, item.as<Value>())) round.next(Item::of(*result));
    };
    return handled<typename Result::value_type>({"map_not_null", where}, std::move(handler));
  }

  /// Calls `handler(element, SynchronousSink<U>&)`, which may emit one `U`, end the stream, or do both or neither.
  template <class U = T, class F>
  Self<U> handle(F handler, Where where = Where::current()) const {
    return handled<U>({"handle", where},
                      [handler = std::move(handler)](detail::HeldItem&, Item item, detail::Round& round) {
                        SynchronousSink<U> sink(round);
                        detail::call(handler, item.take<Value>(), sink);
                      });
  }

  /// Emits the contents of the container or range `elements_of(element)`, with `prefetch` elements requested ahead.
  template <class F>
  auto flat_map_iterable(F elements_of, Demand prefetch = 256, Where where = Where::current()) const {
    const detail::Site site{"flat_map_iterable", where};
    using Iterable = detail::ResultWith<F, Value>;
    auto inner_for = [site, elements_of = std::move(elements_of)](Item item) {
      return detail::from_iterable<true>(site, Iterable(detail::call_with(elements_of, item.as<Value>())));
    };
    return Flux<detail::IterableElement<Iterable>>(
        detail::concat_map(site, upstream(), std::move(inner_for), prefetch));
  }

  /// Pairs each element with the time since the one before it, or since the subscription.
  auto elapsed(Where where = Where::current()) const {
    using Stamped = std::pair<Duration, Value>;
    const auto stamp = [](Duration time, Item item) { return detail::held(Stamped(time, item.take<Value>())); };
    return Self<Stamped>(detail::elapsed({"elapsed", where}, upstream(), stamp));
  }

  /// Pairs each element with the time of day.
  auto timestamp(Where where = Where::current()) const {
    return map([](Value element) { return std::pair(detail::wall_time(), std::move(element)); }, where);
  }

  /// Turns each element, and then the end, into a Signal. A Mono gives only the first of those.
  auto materialize(Where where = Where::current()) const {
    const detail::Site site{"materialize", where};
    const auto ending = [site](Signal<T> signal) { return detail::just_source(site, std::move(signal)); };
    detail::Source elements = map([](Value element) { return Signal<T>::next(std::move(element)); }, where).source();
    detail::Source completion = detail::defer_source(site, [ending] { return ending(Signal<T>::complete()); });
    detail::Source signals = this->is_mono ? detail::switch_if_empty(site, elements, completion)
                                           : detail::concat(site, {elements, completion});
    return Self<Signal<T>>(detail::on_error_resume(
        site, std::move(signals), [ending](const Error& error) { return ending(Signal<T>::failure(error)); }));
  }

  /// Turns Signals back into elements and an end.
  auto dematerialize(Where where = Where::current()) const
    requires detail::is_instance_of<T, Signal>
  {
    return handled<typename T::value_type>(
        {"dematerialize", where}, [](detail::HeldItem&, Item item, detail::Round& round) {
          T& signal = item.as<T>();
          if (signal.is_on_next()) return round.next(Item::of(signal.get()));
          round.end(signal.is_on_error() ? std::optional(signal.error()) : std::nullopt);
        });
  }

  // Falling back

  /// Emits `value` if this completes with no element.
  Self<T> default_if_empty(Value value, Where where = Where::current()) const& {
    return Self<T>(this->self()).default_if_empty(std::move(value), where);
  }
  Self<T> default_if_empty(Value value, Where where = Where::current()) && {
    return detail::apply_step<Self<T>>({"default_if_empty", where}, expiring(),
                                       detail::DefaultStep<Value>{std::move(value)});
  }

  /// Goes on with `fallback` if this completes with no element.
  template <class P>
  Self<T> switch_if_empty(P fallback, Where where = Where::current()) const {
    return Self<T>(detail::switch_if_empty({"switch_if_empty", where}, upstream(),
                                           detail::fallback_source<Self, T>(std::move(fallback))));
  }

  /// Follows whichever of this and `other` signals first.
  template <class P>
  Self<T> or_(P other, Where where = Where::current()) const {
    return Self<T>(
        detail::first_with_signal({"or_", where}, {upstream(), detail::fallback_source<Self, T>(std::move(other))}));
  }

  // Reusing steps

  /// `steps(*this)`, now. `as` allows any result.
  template <class F>
  auto transform(F steps) const {
    static_assert(detail::Reactive<detail::ResultOf<F, const Self<T>&>>,
                  "transform's callback is given the whole pipeline and must return one; for each element use map");
    return as(std::move(steps));
  }
  template <class F>
  auto as(F convert) const {
    return detail::call(convert, this->self());
  }

  /// `steps(*this)`, anew for each subscription.
  template <class F>
  auto transform_deferred(F steps, Where where = Where::current()) const {
    auto supply = [steps = std::move(steps), pipeline = this->self()] {
      return detail::call(steps, pipeline).source();
    };
    return detail::ResultOf<F, const Self<T>&>(detail::defer_source({"transform_deferred", where}, std::move(supply)));
  }

  // Context and threads

  /// Gives the steps before this one the Context `change(context)`.
  template <class F>
  Self<T> context_write(F change, Where where = Where::current()) const {
    return Self<T>(detail::context_write({"context_write", where}, upstream(), std::move(change)));
  }

  /// Gives the steps before this one `entries` as well.
  Self<T> context_write(Context entries, Where where = Where::current()) const {
    return context_write([entries = std::move(entries)](Context context) { return context.put_all(entries); }, where);
  }

  /// Runs the steps before this one on `scheduler`. Those after it stay with the subscriber.
  Self<T> subscribe_on(Scheduler scheduler, Where where = Where::current()) const {
    return Self<T>(detail::subscribe_on({"subscribe_on", where}, upstream(), std::move(scheduler)));
  }

  /// Runs the steps after this one on `scheduler`, with `prefetch` elements requested ahead.
  /// The final subscriber is still signalled where it subscribed.
  Self<T> publish_on(Scheduler scheduler, Demand prefetch = 256, Where where = Where::current()) const {
    return Self<T>(detail::publish_on({"publish_on", where}, upstream(), std::move(scheduler), prefetch));
  }

  // Subscribing

  /// Runs the pipeline with unbounded demand. An error with no `on_error` is logged.
  /// Outside a scheduler it runs on the calling thread until it ends or has to wait, then in the background.
  template <class OnNext = detail::IgnoreSignal, class OnError = detail::LogError,
            class OnComplete = detail::IgnoreSignal>
    requires(!std::is_convertible_v<OnNext, std::shared_ptr<Subscriber<T>>>)
  Disposable subscribe(OnNext on_next = {}, OnError on_error = {}, OnComplete on_complete = {}) const {
    using Callbacks = detail::CallbackConsumer<Value, OnNext, OnError, OnComplete>;
    return detail::subscribe(
        upstream(), std::make_unique<Callbacks>(std::move(on_next), std::move(on_error), std::move(on_complete)));
  }

  /// Runs the pipeline for a Subscriber that sets its own demand.
  void subscribe(std::shared_ptr<Subscriber<T>> subscriber) const {
    detail::SourcePublisher<T>(upstream()).subscribe(std::move(subscriber));
  }

  /// This pipeline behind the Publisher interface.
  std::shared_ptr<Publisher<T>> to_publisher() const {
    return std::make_shared<detail::SourcePublisher<T>>(upstream());
  }

 protected:
  template <class F>
  using InnerElement = typename detail::InnerOf<detail::ResultWith<F, Value>>::type;

  template <class U>
  Self<U> handled(detail::Site site, detail::Handler handler) const {
    return Self<U>(detail::handle(site, upstream(), std::move(handler)));
  }

 private:
  /// The commonest operators take a temporary over, which saves two locked instructions.
  Self<T>&& expiring() noexcept { return static_cast<Self<T>&&>(*this); }
};

}  // namespace sluice
