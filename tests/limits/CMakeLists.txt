sluice_add_tests(limits SOURCES *_test.cpp LIBRARIES sluice::io)
sluice_add_test_server(limits server.cpp)
