sluice_add_tests(webtest THREADED SOURCES *.cpp LIBRARIES sluice::webtest)
