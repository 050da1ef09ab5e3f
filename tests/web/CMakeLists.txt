sluice_add_tests(web THREADED SOURCES *.cpp LIBRARIES sluice::web sluice::test)
