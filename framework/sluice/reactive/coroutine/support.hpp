#pragma once

/// 1 where Mono and Flux can be coroutines. GCC 12 destroys temporaries in a `co_await` expression twice.
#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ < 13
#define SLUICE_HAS_COROUTINES 0
#else
#define SLUICE_HAS_COROUTINES 1
#endif
