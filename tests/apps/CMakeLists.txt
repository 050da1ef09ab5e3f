if(NOT SLUICE_BUILD_APPS)
  return()
endif()

sluice_add_tests(browser SOURCES browser/*.cpp ../support/browser.cpp LIBRARIES students-service chat-service)
set_tests_properties(browser PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped: ")

add_executable(served served/main.cpp)
target_link_libraries(served PRIVATE sluice::web)
target_compile_options(served PRIVATE -O0)
set_target_properties(served PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
sluice_set_warnings(served)

sluice_add_tests(apps THREADED SOURCES *.cpp LIBRARIES students-service sluice::webtest)
add_dependencies(apps-tests served hello)
target_compile_definitions(apps-tests PRIVATE SERVED_PROGRAM="$<TARGET_FILE:served>"
                                              HELLO_PROGRAM="$<TARGET_FILE:hello>")
