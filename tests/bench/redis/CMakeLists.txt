if(NOT SLUICE_REDIS)
  return()
endif()

add_executable(bench-redis main.cpp)
target_link_libraries(bench-redis PRIVATE sluice::redis)
sluice_set_warnings(bench-redis)
