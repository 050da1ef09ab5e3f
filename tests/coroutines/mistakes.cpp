// Each case must stop at the static_assert that CMakeLists.txt names for it.
#include <sluice/reactive/coroutine.hpp>

using sluice::Flux;
using sluice::Mono;

#if defined(AWAITING_A_FLUX)
Mono<void> mistake(Flux<int> numbers) { co_await numbers; }
#elif defined(AWAITING_A_FOREIGN_TYPE)
Mono<void> mistake() { co_await std::suspend_always(); }
#elif defined(OPTIONAL_OF_VOID)
Mono<void> mistake(Mono<void> done) { co_await as_optional(done); }
#elif defined(YIELDING_FROM_A_MONO)
Mono<void> mistake() { co_yield 1; }
#elif defined(YIELDING_A_FLUX)
Flux<int> mistake(Flux<int> numbers) { co_yield numbers; }
#elif defined(CO_RETURNING_A_MONO)
Mono<int> mistake(Mono<int> number) { co_return number; }
#endif
