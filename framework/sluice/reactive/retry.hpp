#pragma once

#include <sluice/reactive/demand.hpp>
#include <sluice/reactive/detail/call.hpp>
#include <sluice/reactive/detail/function.hpp>
#include <sluice/reactive/duration.hpp>
#include <sluice/reactive/error.hpp>

#include <optional>

namespace sluice {

/// A failure that may be retried. The counts are of the retries before it.
struct RetrySignal {
  Error failure;
  std::int64_t total_retries;
  /// Since the last element.
  std::int64_t total_retries_in_a_row;
};

/// When and how often `retry_when` subscribes again. Each setter returns a changed copy.
/// Past the last retry the stream fails with RetryExhaustedError. Bad settings throw std::invalid_argument.
class [[nodiscard]] Retry {
 public:
  /// Up to `retries` times, at once.
  static Retry max(std::int64_t retries);
  /// The same, counting afresh after each element.
  static Retry max_in_a_row(std::int64_t retries) { return max(retries).transient_errors(true); }
  static Retry indefinitely() { return max(unbounded); }
  static Retry fixed_delay(std::int64_t retries, Duration delay);
  /// Waits `first`, and twice as long each time after, with a jitter of 0.5.
  static Retry backoff(std::int64_t retries, Duration first);

  Retry max_attempts(std::int64_t retries) const;
  Retry min_backoff(Duration wait) const;
  Retry max_backoff(Duration wait) const;
  Retry multiplier(double factor) const;
  /// Varies each wait at random by up to this fraction of it, within the least and greatest back-off.
  Retry jitter(double fraction) const;
  /// Whether an element resets the count and the back-off.
  Retry transient_errors(bool resets) const;

  /// Retries only errors that `accepts`, in place of any earlier filter. Others pass through unchanged.
  Retry filter(detail::Function<bool(const Error&)> accepts) const;
  /// Retries only errors of type `E`, or only those of them that `accepts`.
  template <class E>
  Retry filter() const {
    return filter([](const Error& error) { return error.is<E>(); });
  }
  template <class E, class F>
  Retry filter(F accepts) const {
    return filter([accepts = std::move(accepts)](const Error& error) {
      const E* match = error.as<E>();
      return match != nullptr && detail::call(accepts, *match);
    });
  }

  using Observer = detail::Function<void(const RetrySignal&)>;
  /// Adds a callback for before the wait, or for after it.
  Retry do_before_retry(Observer observe) const;
  Retry do_after_retry(Observer observe) const;
  /// Fails with what `make` returns in place of RetryExhaustedError.
  Retry on_retry_exhausted_throw(detail::Function<Error(const RetrySignal&)> make) const;

  // For `retry_when`. Both run users' callbacks, which may throw.

  /// Returns the error to end with, or else sets the wait before the next attempt.
  std::optional<Error> decide(const RetrySignal& signal, Duration& wait) const;
  void after_wait(const RetrySignal& signal) const;

 private:
  Retry() = default;

  template <class Field>
  Retry with(Field Retry::* field, Field value) const;
  Duration wait_before(std::int64_t retry) const;

  std::int64_t retries_ = 0;
  Duration least_ = Duration::zero();
  Duration greatest_ = forever;
  double multiplier_ = 2;
  double jitter_ = 0;
  bool transient_ = false;
  detail::Function<bool(const Error&)> accepts_;
  Observer before_;
  Observer after_;
  detail::Function<Error(const RetrySignal&)> exhausted_;
};

}  // namespace sluice
