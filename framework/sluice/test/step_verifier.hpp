#pragma once

#include <sluice/reactive/detail/call.hpp>
#include <sluice/test/assertion_error.hpp>
#include <sluice/test/detail/script.hpp>
#include <sluice/test/values.hpp>

namespace sluice::test {

template <class T>
class Steps;

/// Checks a Mono's or Flux's signals against a script, on the calling thread:
///
///     StepVerifier::create(flux::just(1, 2)).expect_next(1, 2).verify_complete();
class StepVerifier {
  using Where = detail::Where;

 public:
  /// In real time, unless the thread has a VirtualTime.
  template <detail::Reactive P>
  [[nodiscard]] static auto create(P pipeline, Demand initial_demand = unbounded, Where where = Where::current()) {
    return start(supplier_of(std::move(pipeline)), initial_demand, false, where);
  }

  /// On a virtual clock. A script with `then_await` or `expect_no_event` moves the clock only by those; in any
  /// other it jumps to each next timer.
  template <detail::Reactive P>
  [[nodiscard]] static auto with_virtual_time(P pipeline, Demand initial_demand = unbounded,
                                              Where where = Where::current()) {
    return start(supplier_of(std::move(pipeline)), initial_demand, true, where);
  }

  /// Calls `supply()` once the clock is virtual, for a pipeline that starts work as it is built.
  template <std::invocable F>
  [[nodiscard]] static auto with_virtual_time(F supply, Demand initial_demand = unbounded,
                                              Where where = Where::current()) {
    return start(std::move(supply), initial_demand, true, where);
  }

  /// The real time that a verification may take, apart from its own pauses. It starts as ten seconds.
  static Duration default_timeout() noexcept;
  static void set_default_timeout(Duration timeout) noexcept;

 private:
  template <class P>
  static auto supplier_of(P pipeline) {
    return [pipeline = std::move(pipeline)] { return pipeline; };
  }

  template <class F, class T = detail::Element<typename std::invoke_result_t<const F&>::value_type>>
  static Steps<T> start(F supply, Demand initial_demand, bool virtual_time, Where where) {
    return Steps<T>({.supply = [supply = std::move(supply)] { return supply().source(); },
                     .show = [](detail::Item item) { return show(item.as<T>()); },
                     .initial_demand = initial_demand,
                     .wants_virtual_time = virtual_time,
                     .where = where});
  }
};

/// A script for elements of type T. Each call adds a step, and nothing runs until a `verify` function is called.
/// Those throw AssertionError at the first step that fails, and return the time taken on the pipeline's clock.
/// A script that is dropped without being verified throws too.
template <class T>
class Steps {
  using Item = detail::Item;
  using Kind = detail::Step::Kind;
  using Where = detail::Where;

  /// Notes the caller's line for a function whose parameter pack leaves no room for it.
  struct Located {
    template <std::convertible_to<T> U>
    Located(U&& given, Where caller = Where::current()) : value(std::forward<U>(given)), where(caller) {}
    T value;
    Where where;
  };

 public:
  explicit Steps(detail::Script script) : script_(std::move(script)) {}

  // Elements

  /// Compares as `test::same` does.
  Steps expect_next(T expected, Where where = Where::current()) const {
    std::string description = "on_next(" + show(expected) + ")";
    return next({"expect_next", where}, std::move(description),
                [expected = std::move(expected)](Item item) { return same(expected, item.as<T>()); });
  }

  template <std::convertible_to<T> Second, std::convertible_to<T>... Rest>
  Steps expect_next(Located first, Second&& second, Rest&&... rest) const {
    expect_next(std::move(first.value), first.where).expect_next(std::forward<Second>(second), first.where);
    (expect_next(std::forward<Rest>(rest), first.where), ...);
    return *this;
  }

  template <class Range>
  Steps expect_next_sequence(const Range& expected, Where where = Where::current()) const {
    for (const auto& element : expected) expect_next(element, where);
    return *this;
  }

  Steps expect_next_count(Demand count, Where where = Where::current()) const {
    return add({.kind = Kind::next, .site = {"expect_next_count", where}, .expected = "an element", .count = count});
  }

  template <class F>
  Steps expect_next_matches(F accepts, Where where = Where::current()) const {
    return next({"expect_next_matches", where}, "an element that matches", predicate(std::move(accepts)));
  }

  /// Hands the next element to `check`, which fails by throwing or with the test runner's own assertions.
  template <class F>
  Steps assert_next(F check, Where where = Where::current()) const {
    static_assert(!std::is_same_v<std::invoke_result_t<const F&, const T&>, bool>,
                  "assert_next would ignore this callback's result; for a predicate use expect_next_matches");
    return next({"assert_next", where}, "an element", [check = std::move(check)](Item item) {
      check(std::as_const(item.as<T>()));
      return true;
    });
  }

  /// Skips elements up to the first that `accepts` refuses, which is left for the next step.
  template <class F>
  Steps then_consume_while(F accepts, Where where = Where::current()) const {
    return add({.kind = Kind::next_while,
                .site = {"then_consume_while", where},
                .expected = "an element that does not match, or the end",
                .accepts_element = predicate(std::move(accepts))});
  }

  // Time and actions

  /// Lets `duration` pass, and fails on any signal before its last instant. Subscription is not a signal.
  Steps expect_no_event(Duration duration, Where where = Where::current()) const {
    return add({.kind = Kind::silence, .site = {"expect_no_event", where}, .duration = duration});
  }

  /// Lets `duration` pass. Signals that come meanwhile wait for the steps that follow.
  Steps then_await(Duration duration = {}, Where where = Where::current()) const {
    return add({.kind = Kind::wait, .site = {"then_await", where}, .duration = duration});
  }

  Steps then(detail::Function<void()> action, Where where = Where::current()) const {
    return add({.kind = Kind::action, .site = {"then", where}, .action = std::move(action)});
  }

  Steps then_request(Demand count, Where where = Where::current()) const {
    return add({.kind = Kind::request, .site = {"then_request", where}, .count = count});
  }

  // Last steps

  Steps then_cancel(Where where = Where::current()) const {
    return add({.kind = Kind::cancel, .site = {"then_cancel", where}});
  }

  Steps expect_complete(Where where = Where::current()) const {
    return add({.kind = Kind::complete, .site = {"expect_complete", where}, .expected = "on_complete()"});
  }

  /// Any error, or with `E` one of that type or derived from it.
  template <class E = Error>
  Steps expect_error(Where where = Where::current()) const {
    return error<E>({"expect_error", where}, "", [](const Error&) { return true; });
  }

  /// One whose whole message is `message`.
  template <class E = Error>
  Steps expect_error(std::string message, Where where = Where::current()) const {
    return error<E>({"expect_error", where}, ": " + message,
                    [message](const Error& actual) { return actual.what() == message; });
  }

  /// One for which `accepts(const E&)` is true.
  template <class E = Error, class F>
  Steps expect_error_matches(F accepts, Where where = Where::current()) const {
    return error<E>({"expect_error_matches", where}, " that matches",
                    [accepts = std::move(accepts)](const Error& actual) -> bool { return accepts(*actual.as<E>()); });
  }

  /// No signal for `duration`, after which the subscription is cancelled.
  Steps expect_timeout(Duration duration, Where where = Where::current()) const {
    return add({.kind = Kind::timeout, .site = {"expect_timeout", where}, .duration = duration});
  }

  // Running

  Duration verify(Duration timeout = StepVerifier::default_timeout(), Where where = Where::current()) const {
    return script_.verify(timeout, where);
  }

  Duration verify_complete(Where where = Where::current()) const { return expect_complete(where).verify(); }

  template <class E = Error>
  Duration verify_error(Where where = Where::current()) const {
    return expect_error<E>(where).verify();
  }

  template <class E = Error>
  Duration verify_error(std::string message, Where where = Where::current()) const {
    return expect_error<E>(std::move(message), where).verify();
  }

  Duration verify_timeout(Duration duration, Where where = Where::current()) const {
    return expect_timeout(duration, where).verify();
  }

 private:
  Steps add(detail::Step step) const {
    script_.add(std::move(step));
    return *this;
  }

  Steps next(detail::Site site, std::string expected, detail::Function<bool(Item)> accepts) const {
    return add(
        {.kind = Kind::next, .site = site, .expected = std::move(expected), .accepts_element = std::move(accepts)});
  }

  template <class E, class F>
  Steps error(detail::Site site, const std::string& condition, F accepts) const {
    const std::string type = std::is_same_v<E, Error> ? "any error" : detail::type_name(typeid(E));
    return add({.kind = Kind::error,
                .site = site,
                .expected = "on_error(" + type + condition + ")",
                .accepts_error = [accepts = std::move(accepts)](const Error& actual) {
                  return actual.is<E>() && accepts(actual);
                }});
  }

  template <class F>
  static auto predicate(F accepts) {
    return [accepts = std::move(accepts)](Item item) {
      return static_cast<bool>(detail::call(accepts, std::as_const(item.as<T>())));
    };
  }

  detail::ScriptHandle script_;
};

}  // namespace sluice::test
