#include "contract.hpp"

namespace contract {
namespace {

sluice::Mono<Value> awaiting(Given in, sluice::Mono<Value> source) { co_return in.call(co_await as_optional(source)); }

sluice::Flux<Value> relaying(Given in, sluice::Flux<Value> source, sluice::Demand batch) {
  auto reader = iterate(source, batch);
  while (auto value = co_await reader.next()) co_yield in.call(*value);
}

}  // namespace
}  // namespace contract

// clang-format off
CONTRACT("a Mono coroutine", mono::defer([=] { return awaiting(in, in.mono()); }))
CONTRACT("a Mono coroutine that awaits nothing but an end", mono::defer([=] { return awaiting(in, in.empty_mono()); }))
CONTRACT("nested Mono coroutines", mono::defer([=] { return awaiting(in, awaiting(in, in.mono())); }))
CONTRACT("a Flux coroutine", flux::defer([=] { return relaying(in, in.flux(), 1); }))
CONTRACT("nested Flux coroutines", flux::defer([=] { return relaying(in, relaying(in, in.flux(), 1), 1); }))
CONTRACT("a Flux coroutine that reads in batches", flux::defer([=] { return relaying(in, in.flux(), 3); }))
CONTRACT_EXCEPT("a coroutine in flat_map", unordered, in.flux().flat_map([=](const Value& v) -> Mono<Value> {
  co_return in.call(co_await in.mono(v.n));
}))
// clang-format on
