if(NOT SLUICE_CLIENT)
  return()
endif()

add_library(scripted-server STATIC scripted/scripted_server.cpp scripted/http2_peer.cpp)
target_link_libraries(scripted-server PUBLIC test-main sluice::io)
target_compile_options(scripted-server PRIVATE -O0)
sluice_set_warnings(scripted-server)

sluice_add_tests(client THREADED SOURCES *.cpp real/*.cpp LIBRARIES scripted-server sluice::client sluice::web sluice::test ${CMAKE_DL_LIBS})

# A process reads the system's authorities once, so this has one to itself.
sluice_add_tests(client-roots THREADED SOURCES roots/*.cpp helpers.cpp LIBRARIES scripted-server sluice::client sluice::web)
