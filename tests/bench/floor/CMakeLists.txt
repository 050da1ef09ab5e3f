add_executable(bench-floor connection.cpp main.cpp wire.cpp)
target_link_libraries(bench-floor PRIVATE libuv::libuv llhttp::llhttp)
target_compile_features(bench-floor PRIVATE cxx_std_23)
sluice_set_warnings(bench-floor)
