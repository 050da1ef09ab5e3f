if(NOT SLUICE_BUILD_APPS)
  return()
endif()

sluice_add_tests(browser SOURCES browser/*.cpp ../support/browser.cpp LIBRARIES students-service chat-service)
set_tests_properties(browser PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped: ")
