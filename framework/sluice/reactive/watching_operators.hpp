#pragma once

#include <sluice/reactive/detail/adapters.hpp>
#include <sluice/reactive/detail/printing.hpp>
#include <sluice/reactive/operators/context_write.hpp>
#include <sluice/reactive/operators/defer.hpp>
#include <sluice/reactive/operators/log.hpp>
#include <sluice/reactive/operators/peek.hpp>
#include <sluice/reactive/operators/trail.hpp>
#include <sluice/reactive/signal.hpp>

namespace sluice {

/// The operators of Mono and Flux that look at signals and change none. Demand passes through.
/// A callback that throws fails the stream; if the stream is already over, its error is logged.
template <template <class> class Self, class T>
class WatchingOperators {
 protected:
  using Value = detail::Element<T>;
  using Item = detail::Item;
  using Where = detail::Where;

 public:
  /// Calls `action()` before subscribing to the steps before this one.
  template <class F>
  Self<T> do_first(F action, Where where = Where::current()) const {
    auto supply = [action = std::move(action), source = upstream()] {
      detail::call(action);
      return source;
    };
    return Self<T>(detail::defer_source({"do_first", where}, std::move(supply), upstream()->placement()));
  }

  /// Calls `observe()` once the steps before this one are subscribed.
  template <class F>
  Self<T> do_on_subscribe(F observe, Where where = Where::current()) const {
    return peek({"do_on_subscribe", where}, {.subscribe = observer<>(std::move(observe))});
  }

  /// Calls `observe(count)` before passing each request upstream.
  template <class F>
  Self<T> do_on_request(F observe, Where where = Where::current()) const {
    return peek({"do_on_request", where}, {.request = observer<Demand>(std::move(observe))});
  }

  /// Calls `observe(element)` before passing each element on.
  template <class F>
  Self<T> do_on_next(F observe, Where where = Where::current()) const {
    return peek({"do_on_next", where}, {.next = [observe = std::move(observe)](Item item) {
                  detail::call(observe, std::as_const(item.as<Value>()));
                }});
  }

  /// Calls `observe(error)` before passing an error on. With `E`, only for one of that type.
  template <class E = Error, class F>
  Self<T> do_on_error(F observe, Where where = Where::current()) const {
    return do_on_error<E>([](const E&) { return true; }, std::move(observe), where);
  }

  /// The same, only for an error that `matches`.
  template <class E = Error, class Test, detail::NotWhere F>
  Self<T> do_on_error(Test matches, F observe, Where where = Where::current()) const {
    return peek({"do_on_error", where},
                {.error = [matches = std::move(matches), observe = std::move(observe)](const Error& error) {
                  const E* match = error.as<E>();
                  if (match != nullptr && detail::call(matches, *match)) detail::call(observe, *match);
                }});
  }

  /// Calls `observe()` before passing completion on.
  template <class F>
  Self<T> do_on_complete(F observe, Where where = Where::current()) const {
    return peek({"do_on_complete", where}, {.complete = observer<>(std::move(observe))});
  }

  /// Calls `observe()` before passing on completion, an error or a Mono's element.
  template <class F>
  Self<T> do_on_terminate(F observe, Where where = Where::current()) const {
    const detail::Function<void()> notify = observer<>(std::move(observe));
    return peek({"do_on_terminate", where},
                {.error = [notify](const Error&) { notify(); }, .complete = notify, .is_mono = is_mono});
  }

  /// Calls `observe()` after passing on completion, an error or a Mono's element.
  template <class F>
  Self<T> do_after_terminate(F observe, Where where = Where::current()) const {
    return peek({"do_after_terminate", where}, {.terminated = observer<>(std::move(observe)), .is_mono = is_mono});
  }

  /// Calls `observe(Signal<T>)` before passing on each element, an error or completion.
  template <class F>
  Self<T> do_on_each(F observe, Where where = Where::current()) const {
    const detail::Function<void(const Signal<T>&)> notify = observer<const Signal<T>&>(std::move(observe));
    const auto next = [notify](Item item) {
      const auto unwrap = [](Signal<T>& signal) -> Value& { return signal.get(); };
      detail::show_wrapped(item.as<Value>(), Signal<T>::next(item.take<Value>()), unwrap, notify);
    };
    return peek({"do_on_each", where}, {.next = next,
                                        .error = [notify](const Error& error) { notify(Signal<T>::failure(error)); },
                                        .complete = [notify] { notify(Signal<T>::complete()); },
                                        .is_mono = is_mono});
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

  /// Calls `release(element)` for each `U` that an earlier step drops, alone or in a vector: filtered out, or queued
  /// at a cancellation.
  template <class U = Value, class F>
  Self<T> do_on_discard(F release, Where where = Where::current()) const {
    return Self<T>(detail::on_discard({"do_on_discard", where}, upstream(), [release = std::move(release)](Item item) {
      if (item.is<U>()) {
        detail::call(release, item.as<U>());
      } else if (item.is<std::vector<U>>()) {
        for (auto&& element : item.as<std::vector<U>>()) {
          U dropped(std::move(element));  // NOLINT(bugprone-move-forwarding-reference): vector<bool> gives proxies
          detail::call_or_drop_error([&] { detail::call(release, dropped); });
        }
      }
    }));
  }

  /// Writes every signal to the log, under `name` or else the caller's line.
  Self<T> log(std::string name = {}, Where where = Where::current()) const {
    return Self<T>(detail::log_signals({"log", where}, upstream(), std::move(name),
                                       [](Item item) { return detail::print(item.as<Value>()); }));
  }

  /// An error that gets here has recorded the line of each operator that it passed, and `name`.
  /// `Error::describe()` shows them. Each step before this one gains a stage.
  Self<T> checkpoint(std::string name = {}, Where where = Where::current()) const {
    return Self<T>(detail::checkpoint({"checkpoint", where}, upstream(), std::move(name)));
  }

 protected:
  static constexpr bool is_mono = detail::IsMono<Self<T>>;

  const Self<T>& self() const { return static_cast<const Self<T>&>(*this); }
  detail::Source upstream() const { return self().source(); }

  Self<T> peek(detail::Site site, detail::Observers observers) const {
    return Self<T>(detail::peek(site, upstream(), std::move(observers)));
  }

  template <class... Args, class F>
  static auto observer(F observe) {
    return [observe = std::move(observe)](Args... args) { detail::call(observe, args...); };
  }
};

}  // namespace sluice
