#pragma once

#include <sluice/reactive/detail/call.hpp>
#include <sluice/reactive/detail/inner_source.hpp>
#include <sluice/reactive/detail/printing.hpp>
#include <sluice/reactive/detail/to_source.hpp>
#include <sluice/reactive/operators/context_write.hpp>
#include <sluice/reactive/operators/fallback.hpp>
#include <sluice/reactive/operators/filter.hpp>
#include <sluice/reactive/operators/hop.hpp>
#include <sluice/reactive/operators/just.hpp>
#include <sluice/reactive/operators/log.hpp>
#include <sluice/reactive/operators/map.hpp>
#include <sluice/reactive/operators/peek.hpp>
#include <sluice/reactive/operators/subscribe.hpp>

namespace sluice {

/// The operators that Mono and Flux both have. Each returns a new pipeline and leaves this one as it was.
/// The trailing `Where` of each records the caller's line; leave it out.
template <template <class> class Self, class T>
class CommonOperators {
 protected:
  using Value = detail::Element<T>;
  using Item = detail::Item;
  using Where = detail::Where;

 public:
  using value_type = T;

  // Transforming

  /// Replaces each element with `transform(element)`.
  template <class F>
  auto map(F transform, Where where = Where::current()) const {
    static_assert(!std::is_void_v<T>, "a Mono<void> has no value to map; go on with then() or then_return()");
    using Out = detail::ResultWith<F, Value>;
    static_assert(!std::is_void_v<Out>, "map's callback must return a value; for a side effect use do_on_next");
    return Self<Out>(
        detail::make_operator<detail::MapStage<Value, Out, F>>({"map", where}, upstream(), std::move(transform)));
  }

  /// Keeps the elements for which `accepts(element)` is true.
  template <class F>
  Self<T> filter(F accepts, Where where = Where::current()) const {
    return Self<T>(
        detail::make_operator<detail::FilterStage<Value, F>>({"filter", where}, upstream(), std::move(accepts)));
  }

  // Falling back

  /// Emits `value` if this completes with no element.
  Self<T> default_if_empty(Value value, Where where = Where::current()) const {
    const detail::Site site{"default_if_empty", where};
    return Self<T>(detail::switch_if_empty(site, upstream(), detail::just_source(site, std::move(value))));
  }

  /// Goes on with `fallback` if this completes with no element.
  template <class P>
  Self<T> switch_if_empty(P fallback, Where where = Where::current()) const {
    return Self<T>(detail::switch_if_empty({"switch_if_empty", where}, upstream(),
                                           detail::fallback_source<Self, T>(std::move(fallback))));
  }

  /// Goes on with `resume(error)` after an error. With `E`, only after one of that type, and `resume` gets an `E`.
  template <class E = Error, class F>
  Self<T> on_error_resume(F resume, Where where = Where::current()) const {
    return resume_on<E>({"on_error_resume", where}, [resume = std::move(resume)](const E& error) {
      return detail::fallback_source<Self, T>(detail::call(resume, error));
    });
  }

  /// Emits `value` and completes in place of an error. With `E`, only in place of one of that type.
  template <class E = Error>
  Self<T> on_error_return(Value value, Where where = Where::current()) const {
    const detail::Site site{"on_error_return", where};
    return resume_on<E>(site, [fallback = detail::just_source(site, std::move(value))](const E&) { return fallback; });
  }

  // Watching

  /// Calls `observe(element)` before passing each element on.
  template <class F>
  Self<T> do_on_next(F observe, Where where = Where::current()) const {
    return peek({"do_on_next", where}, {.next = typed_observer<Value>(std::move(observe))});
  }

  /// Calls `observe(error)` before passing an error on. With `E`, only for one of that type.
  template <class E = Error, class F>
  Self<T> do_on_error(F observe, Where where = Where::current()) const {
    return peek({"do_on_error", where}, {.error = [observe = std::move(observe)](const Error& error) {
                  if (const E* match = error.as<E>()) detail::call(observe, *match);
                }});
  }

  /// Calls `observe()` before passing completion on.
  template <class F>
  Self<T> do_on_complete(F observe, Where where = Where::current()) const {
    return peek({"do_on_complete", where}, {.complete = observer<>(std::move(observe))});
  }

  /// Calls `observe()` before passing a cancellation upstream.
  template <class F>
  Self<T> do_on_cancel(F observe, Where where = Where::current()) const {
    return peek({"do_on_cancel", where}, {.cancel = observer<>(std::move(observe))});
  }

  /// Calls `observe(SignalType)` exactly once, after the subscription has ended in any way.
  template <class F>
  Self<T> do_finally(F observe, Where where = Where::current()) const {
    return peek({"do_finally", where}, {.finally = observer<SignalType>(std::move(observe))});
  }

  /// Calls `release(element)` for each `U` that an earlier step drops: filtered out, or queued at a cancellation.
  template <class U = Value, class F>
  Self<T> do_on_discard(F release, Where where = Where::current()) const {
    return Self<T>(detail::on_discard({"do_on_discard", where}, upstream(), [release = std::move(release)](Item item) {
      if (item.is<U>()) detail::call(release, item.as<U>());
    }));
  }

  /// Writes every signal to the log, under `name` or else the caller's line.
  Self<T> log(std::string name = {}, Where where = Where::current()) const {
    return Self<T>(detail::log_signals({"log", where}, upstream(), std::move(name),
                                       [](Item item) { return detail::print(item.as<Value>()); }));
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
  detail::Source upstream() const { return static_cast<const Self<T>&>(*this).source(); }

  template <class F>
  using InnerElement = typename detail::InnerOf<detail::ResultWith<F, Value>>::type;

  Self<T> peek(detail::Site site, detail::Observers observers) const {
    return Self<T>(detail::peek(site, upstream(), std::move(observers)));
  }

  template <class... Args, class F>
  static auto observer(F observe) {
    return [observe = std::move(observe)](Args... args) { detail::call(observe, args...); };
  }

  template <class U, class F>
  static auto typed_observer(F observe) {
    return [observe = std::move(observe)](Item item) { detail::call(observe, std::as_const(item.as<U>())); };
  }

  template <class E, class F>
  Self<T> resume_on(detail::Site site, F resume) const {
    return Self<T>(detail::on_error_resume(site, upstream(), [resume = std::move(resume)](const Error& error) {
      const E* match = error.as<E>();
      return match != nullptr ? resume(*match) : detail::Source();
    }));
  }
};

}  // namespace sluice
