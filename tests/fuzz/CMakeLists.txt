# Each file in targets/ checks one parser. Every build replays its seeds; the `fuzz` preset also links it to libFuzzer.
set(libraries sluice::web)
file(GLOB targets CONFIGURE_DEPENDS targets/*.cpp)

sluice_add_tests(fuzz-replay SOURCES replay_test.cpp oracle.cpp ${targets} LIBRARIES ${libraries})

if(SLUICE_FUZZ)
  add_custom_target(fuzzers)
  foreach(source IN LISTS targets)
    cmake_path(GET source STEM name)
    add_executable(fuzz-${name} entry.cpp oracle.cpp "${source}")
    target_include_directories(fuzz-${name} PRIVATE ..)
    target_link_libraries(fuzz-${name} PRIVATE ${libraries})
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
    sluice_set_warnings(fuzz-${name})
    add_dependencies(fuzzers fuzz-${name})
  endforeach()
endif()
