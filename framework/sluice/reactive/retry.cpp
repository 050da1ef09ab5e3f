#include <sluice/reactive/retry.hpp>

#include <algorithm>
#include <cmath>
#include <random>

namespace sluice {
namespace {

void require_setting(bool valid, const char* rule) {
  if (!valid) throw std::invalid_argument(std::string("Retry: ") + rule);
}

Retry::Observer one_after_another(Retry::Observer first, Retry::Observer second) {
  if (!first) return second;
  return [first = std::move(first), second = std::move(second)](const RetrySignal& signal) {
    first(signal);
    second(signal);
  };
}

double random_between(double low, double high) {
  thread_local std::minstd_rand engine(std::random_device{}());
  return low < high ? std::uniform_real_distribution<double>(low, high)(engine) : high;
}

}  // namespace

template <class Field>
Retry Retry::with(Field Retry::* field, Field value) const {
  Retry changed = *this;
  changed.*field = std::move(value);
  return changed;
}

Retry Retry::max(std::int64_t retries) { return Retry().max_attempts(retries); }

Retry Retry::fixed_delay(std::int64_t retries, Duration delay) {
  return max(retries).min_backoff(delay).max_backoff(delay);
}

Retry Retry::backoff(std::int64_t retries, Duration first) { return max(retries).min_backoff(first).jitter(0.5); }

Retry Retry::max_attempts(std::int64_t retries) const {
  require_setting(retries >= 0, "the number of retries is negative");
  return with(&Retry::retries_, retries);
}

Retry Retry::min_backoff(Duration wait) const {
  require_setting(wait >= Duration::zero(), "the back-off is negative");
  return with(&Retry::least_, wait);
}

Retry Retry::max_backoff(Duration wait) const {
  require_setting(wait >= Duration::zero(), "the back-off is negative");
  return with(&Retry::greatest_, wait);
}

Retry Retry::multiplier(double factor) const {
  require_setting(factor >= 1, "the multiplier must be at least 1");
  return with(&Retry::multiplier_, factor);
}

Retry Retry::jitter(double fraction) const {
  require_setting(fraction >= 0 && fraction <= 1, "the jitter must be between 0 and 1");
  return with(&Retry::jitter_, fraction);
}

Retry Retry::transient_errors(bool resets) const { return with(&Retry::transient_, resets); }

Retry Retry::filter(detail::Function<bool(const Error&)> accepts) const {
  return with(&Retry::accepts_, std::move(accepts));
}

Retry Retry::do_before_retry(Observer observe) const {
  return with(&Retry::before_, one_after_another(before_, std::move(observe)));
}

Retry Retry::do_after_retry(Observer observe) const {
  return with(&Retry::after_, one_after_another(after_, std::move(observe)));
}

Retry Retry::on_retry_exhausted_throw(detail::Function<Error(const RetrySignal&)> make) const {
  return with(&Retry::exhausted_, std::move(make));
}

std::optional<Error> Retry::decide(const RetrySignal& signal, Duration& wait) const {
  if (accepts_ && !accepts_(signal.failure)) return signal.failure;
  const std::int64_t retry = transient_ ? signal.total_retries_in_a_row : signal.total_retries;
  if (retry >= retries_) {
    if (exhausted_) return exhausted_(signal);
    return Error(RetryExhaustedError(retry, signal.failure)).with_trail_of(signal.failure);
  }
  if (before_) before_(signal);
  wait = wait_before(retry);
  return std::nullopt;
}

void Retry::after_wait(const RetrySignal& signal) const {
  if (after_) after_(signal);
}

Duration Retry::wait_before(std::int64_t retry) const {
  if (least_ == Duration::zero()) return least_;
  const auto least = static_cast<double>(least_.count());
  const auto greatest = static_cast<double>(greatest_.count());
  const double plain = std::min(least * std::pow(multiplier_, static_cast<double>(retry)), greatest);
  const double wait = random_between(std::max(least, plain * (1 - jitter_)), std::min(greatest, plain * (1 + jitter_)));
  return wait < greatest ? Duration(static_cast<Duration::rep>(wait)) : greatest_;
}

}  // namespace sluice
