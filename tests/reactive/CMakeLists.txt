sluice_add_tests(reactive SOURCES *.cpp LIBRARIES sluice::test)
sluice_add_tests(reactive-contract SOURCES contract/*.cpp LIBRARIES sluice::test)
sluice_add_tests(reactive-threaded THREADED SOURCES threaded/*.cpp LIBRARIES sluice::test)
add_subdirectory(mistakes)
