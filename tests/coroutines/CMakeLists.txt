if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  set(left_out coroutine-tests-left-out-because-they-need-GCC-13-or-Clang)
  add_test(NAME ${left_out} COMMAND ${CMAKE_COMMAND} -E echo
           "Left out: tests/coroutines, because GCC ${CMAKE_CXX_COMPILER_VERSION} miscompiles coroutines.")
  set_tests_properties(${left_out} PROPERTIES SKIP_REGULAR_EXPRESSION "Left out")
  sluice_add_compile_failure(mistakes.cpp MONO_COROUTINE_ON_GCC_12 "GCC 13 or later, or Clang")
  sluice_add_compile_failure(mistakes.cpp FLUX_COROUTINE_ON_GCC_12 "GCC 13 or later, or Clang")
  return()
endif()

sluice_add_tests(coroutines THREADED SOURCES *_test.cpp LIBRARIES sluice::test sluice::web)

sluice_add_compile_failure(mistakes.cpp AWAITING_A_FLUX "a Flux cannot be awaited whole")
sluice_add_compile_failure(mistakes.cpp AWAITING_A_FOREIGN_TYPE "can await only a Mono")
sluice_add_compile_failure(mistakes.cpp OPTIONAL_OF_VOID "co_await it without as_optional")
sluice_add_compile_failure(mistakes.cpp YIELDING_FROM_A_MONO "uses co_yield must return a Flux")
sluice_add_compile_failure(mistakes.cpp YIELDING_A_FLUX "co_yield needs a value of the Flux")
sluice_add_compile_failure(mistakes.cpp CO_RETURNING_A_MONO "use co_return co_await")

# The sanitizer run leaves compile-failure tests to the system's compiler, which may not be able to run these.
get_directory_property(coroutine_tests TESTS)
list(FILTER coroutine_tests INCLUDE REGEX "^refuses-")
set_tests_properties(${coroutine_tests} PROPERTIES LABELS coroutines)
