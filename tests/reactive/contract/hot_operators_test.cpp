#include "contract.hpp"

namespace {

using contract::Value;
using sluice::Flux;

Flux<Value> flattened(const Flux<Flux<Value>>& windows) {
  return windows.flat_map([](Flux<Value> window) { return window; });
}

}  // namespace

CONTRACT("flux::create", flux::create<Value>([=](FluxEmitter<Value> out) {
           for (int i = 1; i <= 4; ++i) out.next(in.call(i));
           out.complete();
         }))
CONTRACT("mono::create", mono::create<Value>([=](MonoEmitter<Value> out) { out.success(in.call(1)); }))
CONTRACT("mono::from_callback", mono::from_callback<Value>([=](auto done) { done(Value(in.call(1))); }))
CONTRACT("flux::from_callback", flux::from_callback<Value>([=](auto listener) {
                                  listener(in.call(1));
                                  listener(2);
                                  return [] {};
                                }).take(2))

CONTRACT("Flux::window", flattened(in.flux().window(2)))
CONTRACT("Flux::window with gaps", flattened(in.flux(1, 7).window(2, 3)))
CONTRACT("Flux::window with overlap", flattened(in.flux().window(3, 1)))
CONTRACT("Flux::window by time", flattened(in.flux().window(25ms)))
CONTRACT("Flux::window_timeout", flattened(in.flux().window_timeout(2, 25ms)))
CONTRACT("Flux::group_by",
         in.flux()
             .group_by([=](const Value& v) { return in.call(v.n % 2); }, [=](Value v) { return in.call(v); })
             .flat_map([](auto group) { return group; }))

CONTRACT_EXCEPT("Flux::share", shared, in.flux().share())
CONTRACT_EXCEPT("ConnectableFlux::ref_count", shared, in.flux().publish(2).ref_count(1, 15ms))
CONTRACT_EXCEPT("ConnectableFlux::auto_connect", shared, in.flux().replay(2).auto_connect())
CONTRACT_EXCEPT("Flux::cache", shared, in.flux().cache())
CONTRACT_EXCEPT("Mono::share", shared, in.mono().share())
CONTRACT_EXCEPT("Mono::cache", shared, in.mono().cache(1min))
CONTRACT("a replay sink", [] {
  const auto sink = sinks::many().replay().all<Value>();
  for (int i = 1; i <= 3; ++i) sink.emit_next(i);
  sink.emit_complete();
  return sink.as_flux();
}())
CONTRACT_EXCEPT("a multicast sink", shared, [] {
  const auto sink = sinks::many().multicast().on_backpressure_buffer<Value>();
  for (int i = 1; i <= 3; ++i) sink.emit_next(i);
  sink.emit_complete();
  return sink.as_flux();
}())
