if(NOT SLUICE_BUILD_APPS OR NOT SLUICE_CLIENT)
  return()
endif()

sluice_add_tests(gateway THREADED SOURCES *.cpp ../support/browser.cpp LIBRARIES gateway-service scripted-server)
add_dependencies(gateway-tests gateway)
target_compile_definitions(gateway-tests PRIVATE "GATEWAY_PROGRAM=\"$<TARGET_FILE:gateway>\"")
