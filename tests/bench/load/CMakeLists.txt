add_library(bench-body-check STATIC body_check.cpp event_check.cpp)
target_compile_features(bench-body-check PUBLIC cxx_std_23)
sluice_set_warnings(bench-body-check)
sluice_add_tests(bench-body-check SOURCES body_check_test.cpp event_check_test.cpp LIBRARIES bench-body-check)

add_executable(bench-load broadcast.cpp client.cpp exchanges.cpp main.cpp meter.cpp options.cpp ticks.cpp)
target_link_libraries(bench-load PRIVATE bench-body-check llhttp::llhttp)
sluice_set_warnings(bench-load)
