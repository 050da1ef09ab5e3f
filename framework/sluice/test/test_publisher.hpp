#pragma once

#include <sluice/reactive/flux.hpp>
#include <sluice/test/assertion_error.hpp>

#include <memory>

namespace sluice::test {

/// The part of a TestPublisher that does not depend on its element type.
class TestPublisherBase {
 protected:
  using Where = std::source_location;

 public:
  /// These end every subscription, and each later one at once.
  void complete() const;
  void error(Error failure) const;

  /// Subscriptions that are open now.
  std::size_t subscribers() const;
  /// Subscriptions ever made, and ever cancelled.
  std::size_t subscriptions() const;
  std::size_t cancellations() const;
  /// The least unmet demand among the open subscriptions, or zero if there is none.
  Demand requested() const;

  // These throw AssertionError.
  void assert_subscribers(std::size_t count, Where where = Where::current()) const;
  void assert_requested(Demand count, Where where = Where::current()) const;
  void assert_cancelled(Where where = Where::current()) const;
  void assert_not_cancelled(Where where = Where::current()) const;

 protected:
  /// Gives the element in its first argument, or a copy if the second is true, to the third.
  using Deliver = void (*)(detail::Item, bool, const detail::Function<void(detail::Item)>&);

  TestPublisherBase();
  detail::Source source() const;
  void publish(detail::Item item, Deliver deliver) const;

 private:
  struct State;
  class Tap;

  std::shared_ptr<State> state_;
};

/// A source that a test drives by hand. Copies share one source, and are safe from any thread.
/// It is hot: an element goes to those subscribed at that moment, and one of them that has not requested it gets an
/// OverflowError instead.
template <class T>
class TestPublisher : public TestPublisherBase {
  using Value = detail::Element<T>;

 public:
  Flux<T> flux() const { return Flux<T>(source()); }
  /// Completes after its first element.
  Mono<T> mono() const { return Mono<T>(flux().take(1).source()); }

  const TestPublisher& next(Value value) const {
    publish(detail::Item::of(value), [](detail::Item item, bool copy, const auto& receive) {
      if (!copy) return receive(item);
      if constexpr (detail::is_copyable<Value>) {
        Value duplicate(std::as_const(item.as<Value>()));
        receive(detail::Item::of(duplicate));
      } else {
        throw IllegalStateError("a TestPublisher cannot give two subscribers a value that cannot be copied");
      }
    });
    return *this;
  }

  template <class... Values>
    requires(sizeof...(Values) != 1)
  const TestPublisher& next(Values&&... values) const {
    (next(std::forward<Values>(values)), ...);
    return *this;
  }

  /// `next(values...)`, then `complete()`.
  template <class... Values>
  void emit(Values&&... values) const {
    next(std::forward<Values>(values)...).complete();
  }
};

}  // namespace sluice::test
