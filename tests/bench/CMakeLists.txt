find_package(libuv REQUIRED)
find_package(llhttp REQUIRED)

sluice_add_subdirectories(.)

add_custom_target(benchmarks DEPENDS bench-server bench-floor bench-load bench-operators bench-scaling)
foreach(program bench-caller bench-data bench-redis bench-ways)
  if(TARGET ${program})
    add_dependencies(benchmarks ${program})
  endif()
endforeach()
