if(NOT SLUICE_CLIENT)
  return()
endif()

add_executable(bench-caller main.cpp)
target_link_libraries(bench-caller PRIVATE sluice::web sluice::client)
sluice_set_warnings(bench-caller)
