#include "contract.hpp"

CONTRACT("mono::from_supplier", mono::from_supplier([=] { return in.call(Value(1)); }))
CONTRACT("mono::from_runnable", mono::from_runnable([=] { in.call(); }))
CONTRACT("mono::from", mono::from(in.flux()))
CONTRACT("flux::generate", flux::generate<Value>([=] { return in.call(Value(1)); },
                                                 [=](Value& v, auto& sink) {
                                                   sink.next(in.call(v));
                                                   if (++v.n == 4) sink.complete();
                                                 },
                                                 [=](const Value&) { in.late_call(); }))
CONTRACT("flux::generate with no state", flux::generate<Value>([=](auto& sink) { sink.next(in.call(1)); }).take(3))
CONTRACT("flux::using_",
         flux::using_([=] { return in.call(Value(1)); }, [=](Value& v) { return in.call(in.flux(v.n)); },
                      [=](const Value&) { in.late_call(); }))
CONTRACT("mono::using_",
         mono::using_([=] { return in.call(Value(1)); }, [=](Value& v) { return in.call(in.mono(v.n)); },
                      [=](const Value&) { in.late_call(); }, false))
CONTRACT("flux::using_when", flux::using_when(
                                 in.mono(), [=](Value& v) { return in.call(in.flux(v.n)); },
                                 [=](Value&) {
                                   in.late_call();
                                   return mono::empty();
                                 }))
CONTRACT("mono::using_when", mono::using_when(
                                 in.flux(), [=](Value& v) { return in.call(in.mono(v.n)); },
                                 [=](Value&) {
                                   in.late_call();
                                   return mono::just(1);
                                 }))
CONTRACT("map_not_null",
         in.flux().map_not_null([=](Value v) { return in.call(v.n % 2 == 0) ? std::optional(v) : std::nullopt; }))
CONTRACT("handle", in.flux().handle([=](Value v, auto& sink) {
  if (in.call(v.n != 2)) sink.next(v);
  if (v.n == 4) sink.complete();
}))
CONTRACT("index", in.flux().index([=](std::int64_t, Value v) { return in.call(v); }))
CONTRACT("scan", in.flux().scan([=](Value a, Value b) { return in.call(a.n + b.n); }))
CONTRACT("scan with a seed", in.flux().scan(Value(9), [=](Value a, Value b) { return in.call(a.n + b.n); }))
CONTRACT("elapsed and timestamp", in.flux().elapsed().timestamp().map([](auto pair) { return pair.second.second; }))
CONTRACT("materialize and dematerialize", in.flux().materialize().dematerialize())
CONTRACT("transform_deferred", in.flux().transform_deferred([=](Flux<Value> all) { return in.call(all.take(2)); }))
CONTRACT("concat_map", in.flux(1, 3).concat_map([=](Value v) { return in.call(in.flux(v.n * 10, 2)); }))
CONTRACT("concat_map with prefetch", in.flux().concat_map([=](Value v) { return mono::just(in.call(v)); }, 2))
CONTRACT("flat_map_sequential",
         in.flux(1, 3).flat_map_sequential([=](Value v) { return in.call(in.flux(v.n * 10, 3)); }, 2, 1))
CONTRACT("flat_map_iterable", in.flux().flat_map_iterable([=](Value v) { return in.call(std::vector{v, v}); }))
CONTRACT_EXCEPT("switch_map", demand_sensitive,
                in.flux(1, 3).switch_map([=](Value v) { return in.call(in.flux(v.n * 10, 2)); }))
CONTRACT_EXCEPT("flat_map_delay_error", unordered,
                in.flux(1, 3).flat_map_delay_error([=](Value v) { return in.call(in.flux(v.n * 10, 2)); }))
CONTRACT("concat_map_delay_error",
         in.flux(1, 3).concat_map_delay_error([=](Value v) { return in.call(in.failing(v.n)); }))
CONTRACT("flat_map_sequential_delay_error",
         in.flux(1, 3).flat_map_sequential_delay_error([=](Value v) { return in.mono(v.n); }))
CONTRACT("expand", in.mono().expand([=](const Value& v) { return in.call(in.flux(v.n * 2, v.n < 3 ? 2 : 0)); }))
CONTRACT("expand_deep",
         in.mono().expand_deep([=](const Value& v) { return in.call(in.flux(v.n * 2, v.n < 3 ? 2 : 0)); }))
CONTRACT("filter_when", in.flux().filter_when([=](const Value& v) {
  return in.call(in.mono(v.n)).map([](Value w) { return w.n != 2; });
}))
CONTRACT("do_first and do_on_subscribe", in.flux().do_first([=] { in.call(); }).do_on_subscribe([=] { in.call(); }))
CONTRACT("do_on_request", in.flux().do_on_request([=](Demand) { in.late_call(); }))
CONTRACT("do_on_each", in.flux().do_on_each([=](const Signal<Value>&) { in.call(); }))
CONTRACT("do_on_terminate and do_after_terminate",
         in.mono().do_on_terminate([=] { in.call(); }).do_after_terminate([=] { in.late_call(); }))
CONTRACT("do_on_success", in.mono().do_on_success([=](const std::optional<Value>&) { in.call(); }))
CONTRACT("checkpoint", in.flux().skip(1).checkpoint("here"))
