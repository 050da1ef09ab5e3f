if(NOT SLUICE_REDIS)
  return()
endif()

add_library(redis-test-server STATIC redis_server.cpp)
target_link_libraries(redis-test-server PUBLIC test-main sluice::redis)
target_compile_options(redis-test-server PRIVATE -O0)
sluice_set_warnings(redis-test-server)

sluice_add_tests(redis THREADED SOURCES client/*.cpp hub/*.cpp LIBRARIES redis-test-server hub-behaviour)

if(SLUICE_BUILD_APPS)
  sluice_add_tests(fleet SOURCES fleet/*.cpp ../support/browser.cpp LIBRARIES redis-test-server)
  add_dependencies(fleet-tests chat)
  target_compile_definitions(fleet-tests PRIVATE "CHAT_PROGRAM=\"$<TARGET_FILE:chat>\"")
  set_tests_properties(fleet PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped: ")
endif()
