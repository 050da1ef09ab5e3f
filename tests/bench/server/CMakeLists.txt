add_executable(bench-server main.cpp)
target_link_libraries(bench-server PRIVATE sluice::web)
sluice_set_warnings(bench-server)
