sluice_add_tests(io THREADED SOURCES *.cpp LIBRARIES sluice::io)
