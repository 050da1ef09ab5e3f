sluice_add_tests(coroutines THREADED SOURCES *_test.cpp LIBRARIES sluice::test sluice::web)

sluice_add_compile_failure(mistakes.cpp AWAITING_A_FLUX "a Flux cannot be awaited whole")
sluice_add_compile_failure(mistakes.cpp AWAITING_A_FOREIGN_TYPE "can await only a Mono")
sluice_add_compile_failure(mistakes.cpp OPTIONAL_OF_VOID "co_await it without as_optional")
sluice_add_compile_failure(mistakes.cpp YIELDING_FROM_A_MONO "uses co_yield must return a Flux")
sluice_add_compile_failure(mistakes.cpp YIELDING_A_FLUX "co_yield needs a value of the Flux")
sluice_add_compile_failure(mistakes.cpp CO_RETURNING_A_MONO "use co_return co_await")
