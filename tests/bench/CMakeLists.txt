find_package(libuv REQUIRED)
find_package(llhttp REQUIRED)

sluice_add_subdirectories(.)

add_custom_target(benchmarks DEPENDS bench-server bench-floor bench-load bench-operators bench-scaling bench-ways)
if(SLUICE_CLIENT)
  add_dependencies(benchmarks bench-caller)
endif()
if(SLUICE_REDIS)
  add_dependencies(benchmarks bench-redis)
endif()
