sluice_add_tests(traces SOURCES *.cpp LIBRARIES sluice::test)
