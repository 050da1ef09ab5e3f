if(NOT SLUICE_DATA)
  return()
endif()

add_executable(bench-data main.cpp)
target_link_libraries(bench-data PRIVATE sluice::web sluice::data)
sluice_set_warnings(bench-data)
