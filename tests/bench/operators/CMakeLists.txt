foreach(program operators scaling)
  add_executable(bench-${program} ${program}.cpp)
  target_link_libraries(bench-${program} PRIVATE sluice::reactive)
  sluice_set_warnings(bench-${program})
endforeach()
# It only compares each operator with itself, and optimising so many would take minutes.
target_compile_options(bench-scaling PRIVATE -O0)
