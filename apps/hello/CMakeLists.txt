add_executable(hello main.cpp)
target_link_libraries(hello PRIVATE sluice::web)
sluice_set_warnings(hello)
