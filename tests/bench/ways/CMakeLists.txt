if(NOT (SLUICE_CLIENT AND SLUICE_DATA AND SLUICE_REDIS))
  return()
endif()

# Optimising every shape of JSON for every kind of handler is slow, so only `benchmarks` builds this.
add_executable(bench-ways EXCLUDE_FROM_ALL main.cpp calling.cpp stored.cpp)
set_target_properties(bench-ways PROPERTIES UNITY_BUILD OFF)
target_link_libraries(bench-ways PRIVATE sluice::client sluice::data sluice::redis)
sluice_set_warnings(bench-ways)

find_program(SLUICE_BENCH_CLANG NAMES clang++-19 clang++ DOC "Compiles the benchmark's coroutines where GCC cannot")
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13 AND SLUICE_BENCH_CLANG)
  add_custom_command(OUTPUT coroutines.o DEPFILE coroutines.d
                     COMMAND ${SLUICE_BENCH_CLANG} -std=c++20 -O3 -DNDEBUG -fPIE "-I${PROJECT_SOURCE_DIR}/framework"
                             -MD -MF coroutines.d -o coroutines.o -c "${CMAKE_CURRENT_SOURCE_DIR}/coroutines.cpp")
  target_sources(bench-ways PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/coroutines.o")
else()
  target_sources(bench-ways PRIVATE coroutines.cpp)
endif()
