cmake_minimum_required(VERSION 3.25)
project(sluice VERSION 0.1.0 DESCRIPTION "A reactive web microframework" LANGUAGES C CXX)

option(SLUICE_BUILD_APPS "Build the sample apps" ${PROJECT_IS_TOP_LEVEL})
option(SLUICE_BUILD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(SLUICE_WARNINGS_AS_ERRORS "Fail on a warning in Sluice's own code" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  # At -O3 GCC 12 gives false -Wrestrict warnings for plain string concatenation.
  string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
  set(CMAKE_CXX_EXTENSIONS OFF)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
endif()
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(SluiceTargets)

add_subdirectory(framework)
if(SLUICE_BUILD_APPS)
  sluice_add_subdirectories(apps)
endif()
if(SLUICE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
