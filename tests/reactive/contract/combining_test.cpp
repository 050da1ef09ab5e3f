#include "contract.hpp"

CONTRACT("flux::concat", flux::concat(in.flux(1, 2), in.empty(), in.mono()))
CONTRACT("flux::concat_delay_error", flux::concat_delay_error(in.failing(), in.mono()))
CONTRACT_EXCEPT("flux::merge", unordered, flux::merge(in.flux(), in.flux(10, 2)))
CONTRACT_EXCEPT("flux::merge_delay_error", unordered, flux::merge_delay_error(in.failing(), in.flux()))
CONTRACT("flux::merge_sequential", flux::merge_sequential(std::vector{in.flux(), in.flux(10, 2)}))
CONTRACT("flux::switch_on_next", flux::switch_on_next(flux::just(in.flux())))
CONTRACT("flux::zip", flux::zip(in.flux(), in.flux(10, 3), in.flux()))
CONTRACT("flux::combine_latest",
         flux::combine_latest(in.flux(1, 3), in.flux(10, 2), [=](Value a, Value b) { return in.call(a.n + b.n); }))
CONTRACT_EXCEPT("flux::first_with_signal", demand_sensitive,
                flux::first_with_signal(in.flux().delay_subscription(5ms), in.flux(10, 2)))
CONTRACT_EXCEPT("flux::first_with_value", recovers, flux::first_with_value(in.empty(), in.failing(0), in.flux()))
CONTRACT("mono::zip", mono::zip(in.mono(), in.mono(2)))
CONTRACT("mono::zip_delay_error", mono::zip_delay_error(in.failing_mono(), in.mono()))
CONTRACT("mono::when", mono::when(in.mono(), in.flux()))
CONTRACT("mono::when_delay_error", mono::when_delay_error(std::vector{in.failing(), in.flux()}))
CONTRACT_EXCEPT("mono::first_with_value", recovers, mono::first_with_value(in.empty_mono(), in.mono()))
CONTRACT_EXCEPT("or_", demand_sensitive, in.mono().or_(mono::never<Value>()))
CONTRACT("and_", in.mono().and_(in.flux()))
CONTRACT("zip_with", in.flux().zip_with(in.flux(), [=](Value a, Value) { return in.call(a); }))
CONTRACT("zip_when", in.mono().zip_when([=](const Value& v) { return in.call(in.mono(v.n + 1)); }))
CONTRACT_EXCEPT("with_latest_from", demand_sensitive,
                in.flux().with_latest_from(in.mono(), [=](Value a, const Value&) { return in.call(a); }))
CONTRACT("start_with and concat_with", in.flux(1, 2).start_with(8, 9).concat_with(in.mono()).concat_with_values(7))
CONTRACT_EXCEPT("merge_with", unordered, in.mono().merge_with(in.flux()))
CONTRACT("then", in.flux().then(in.mono()))
CONTRACT("then_many", in.flux().ignore_elements().then_many(in.flux()))
CONTRACT("then_return", in.flux().then().then_empty(in.mono()).then_return(Value(1)))
CONTRACT("delay_subscription", in.flux().delay_subscription(in.mono()))
CONTRACT("delay_until", in.flux(1, 2).delay_until([=](const Value&) { return in.call(in.flux(1, 2)); }))
CONTRACT("repeat", in.flux(1, 2).repeat(2, [=] { return in.call(true); }))
CONTRACT_EXCEPT("repeat_when", demand_sensitive,
                in.flux(1, 2).repeat_when([=](auto ends) { return in.call(ends.take(2).delay_elements(5ms)); }))
CONTRACT("repeat_when_empty",
         in.empty_mono().repeat_when_empty([=](auto attempts) { return in.call(attempts.take(2)); }))
CONTRACT_EXCEPT("retry", recovers, in.failing().retry(2))
CONTRACT_EXCEPT("retry_when", recovers,
                in.failing().retry_when(Retry::backoff(2, 5ms).do_before_retry([=](auto&) { in.call(); })))
CONTRACT_EXCEPT("retry_when with a companion", recovers | demand_sensitive,
                in.failing().retry_when([=](Flux<RetrySignal> errors) {
                  return in.call(errors.take(2).delay_elements(5ms));
                }))
CONTRACT_EXCEPT("on_error_map", recovers,
                in.failing().on_error_map([=](const Error&) { return in.call(Error("other")); }))
CONTRACT_EXCEPT("on_error_complete", recovers,
                in.failing().on_error_complete([=](const Error&) { return in.call(true); }))
CONTRACT("timeout", in.flux().timeout(1min))
CONTRACT_EXCEPT("timeout with a fallback", demand_sensitive, in.flux().timeout(5ms, in.flux(10, 2)))
CONTRACT_EXCEPT(
    "timeout by signal", demand_sensitive,
    in.flux().timeout(mono::delay(1min), [=](const Value&) { return in.call(mono::delay(5ms)); }, in.mono()))
