find_package(llhttp REQUIRED)
sluice_add_tests(http THREADED SOURCES *.cpp LIBRARIES sluice::web sluice::test llhttp::llhttp)
