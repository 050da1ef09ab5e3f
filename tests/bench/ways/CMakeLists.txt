if(NOT (SLUICE_CLIENT AND SLUICE_DATA AND SLUICE_REDIS))
  return()
endif()

# Optimising every shape of JSON for every kind of handler is slow, so only `benchmarks` builds this.
add_executable(bench-ways EXCLUDE_FROM_ALL main.cpp calling.cpp coroutines.cpp stored.cpp)
set_target_properties(bench-ways PROPERTIES UNITY_BUILD OFF)
target_link_libraries(bench-ways PRIVATE sluice::client sluice::data sluice::redis)
sluice_set_warnings(bench-ways)
