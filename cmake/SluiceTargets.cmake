# How Sluice declares its own targets. Nothing here reaches a project that uses Sluice.

function(sluice_set_warnings target)
  # In a unity build, GCC's -Wsubobject-linkage takes a source file for a header.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wno-missing-field-initializers
                         $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR "${SLUICE_WARNINGS_AS_ERRORS}")
endfunction()

# Adds each folder under `parent` that has a CMakeLists.txt.
function(sluice_add_subdirectories parent)
  file(GLOB lists CONFIGURE_DEPENDS "${parent}/*/CMakeLists.txt")
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory("${folder}")
  endforeach()
endfunction()

# Builds the sources under the current folder as sluice::<name>.
# USES names the layers below it; LIBRARIES are third-party targets, which stay private. PACKAGES are where those come
# from: they are found here, and again by a project that uses the installed layer.
# HOT names the sources that every request runs. They get a batch of their own: in a large one, GCC uses up its
# allowance for inlining before it reaches them.
function(sluice_add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;PACKAGES;LIBRARIES;HOT")
  foreach(package IN LISTS arg_PACKAGES)
    find_package(${package} REQUIRED)
  endforeach()
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  if(arg_HOT)
    list(TRANSFORM arg_HOT PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/")
    list(REMOVE_ITEM sources ${arg_HOT})
    list(TRANSFORM arg_HOT REPLACE "(.+)" "#include \"\\1\"\n")
    list(JOIN arg_HOT "" includes)
    set(hot "${CMAKE_CURRENT_BINARY_DIR}/hot.cpp")
    file(CONFIGURE OUTPUT "${hot}" CONTENT "${includes}")
    set_source_files_properties("${hot}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                                COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:--param=inline-unit-growth=300>)
    list(APPEND sources "${hot}")
  endif()
  add_library(sluice_${name} STATIC ${sources})
  add_library(sluice::${name} ALIAS sluice_${name})
  set_property(GLOBAL APPEND PROPERTY SLUICE_LAYERS ${name})
  set_target_properties(sluice_${name} PROPERTIES EXPORT_NAME ${name} SLUICE_USES "${arg_USES}"
                        SLUICE_PACKAGES "${arg_PACKAGES}")
  if(NOT PROJECT_IS_TOP_LEVEL)
    # Another project's warnings are not meant for Sluice's headers.
    set_target_properties(sluice_${name} PROPERTIES SYSTEM ON)
  endif()
  list(TRANSFORM arg_USES PREPEND sluice::)
  target_link_libraries(sluice_${name} PUBLIC ${arg_USES} PRIVATE ${arg_LIBRARIES})
  target_include_directories(sluice_${name} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/framework>")
  target_compile_features(sluice_${name} PUBLIC cxx_std_23)
  # GCC otherwise copies a two-word value as one vector just after storing its halves, which stalls the processor.
  target_compile_options(sluice_${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)
  sluice_set_warnings(sluice_${name})
endfunction()

# Builds the doctest program <name>-tests from SOURCES (globs allowed) and registers it with CTest.
# THREADED marks it for the ThreadSanitizer run.
function(sluice_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "THREADED" "" "SOURCES;LIBRARIES")
  file(GLOB sources CONFIGURE_DEPENDS ${arg_SOURCES})
  add_executable(${name}-tests ${sources})
  target_link_libraries(${name}-tests PRIVATE test-main ${arg_LIBRARIES})
  set_target_properties(${name}-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
  # Optimising test bodies costs minutes of build time; the layers they call keep their own level.
  target_compile_options(${name}-tests PRIVATE -O0)
  sluice_set_warnings(${name}-tests)
  add_test(NAME ${name} COMMAND ${name}-tests)
  set_tests_properties(${name} PROPERTIES TIMEOUT 300)
  if(arg_THREADED)
    set_tests_properties(${name} PROPERTIES LABELS threaded)
    add_dependencies(threaded-tests ${name}-tests)
  endif()
endfunction()

# Runs <name>-tests again over each of the protocols that follow, which support::TestServer then speaks.
function(sluice_repeat_tests_over name)
  foreach(protocol IN LISTS ARGN)
    add_test(NAME ${name}-${protocol} COMMAND ${name}-tests)
    set_tests_properties(${name}-${protocol} PROPERTIES TIMEOUT 300 ENVIRONMENT SLUICE_TEST_PROTOCOL=${protocol})
  endforeach()
endfunction()

# Registers a test that `source`, compiled with -D<case>, stops at a static_assert matching `message`.
function(sluice_add_compile_failure source case message)
  add_test(NAME refuses-${case}
           COMMAND ${CMAKE_CXX_COMPILER} -std=c++23 -fsyntax-only -D${case}
                   "-I${PROJECT_SOURCE_DIR}/framework" "${CMAKE_CURRENT_SOURCE_DIR}/${source}")
  set_tests_properties(refuses-${case} PROPERTIES LABELS compile
                       PASS_REGULAR_EXPRESSION "static.assert[^\n]*${message}")
endfunction()

# Registers a Python script, with any arguments, as a test. The sanitizer runs leave out its label, `compile`.
function(sluice_add_script_test name script)
  add_test(NAME ${name} COMMAND python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS compile TIMEOUT 1200 ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER}")
endfunction()

# Builds the program <name>-server from `source`, and gives <name>-tests its path as SERVER_PROGRAM.
function(sluice_add_test_server name source)
  add_executable(${name}-server ${source})
  target_link_libraries(${name}-server PRIVATE sluice::web)
  target_include_directories(${name}-server PRIVATE "${PROJECT_SOURCE_DIR}/tests")
  target_compile_options(${name}-server PRIVATE -O0)
  set_target_properties(${name}-server PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
  sluice_set_warnings(${name}-server)
  add_dependencies(${name}-tests ${name}-server)
  target_compile_definitions(${name}-tests PRIVATE "SERVER_PROGRAM=\"$<TARGET_FILE:${name}-server>\"")
endfunction()
