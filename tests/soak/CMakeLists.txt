sluice_add_tests(soak SOURCES soak_test.cpp audience.cpp visits.cpp)
sluice_add_test_server(soak server.cpp)
