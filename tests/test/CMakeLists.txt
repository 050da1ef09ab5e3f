sluice_add_tests(test-kit THREADED SOURCES *_test.cpp LIBRARIES sluice::test)
