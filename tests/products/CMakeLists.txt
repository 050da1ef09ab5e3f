if(NOT SLUICE_DATA OR NOT SLUICE_BUILD_APPS)
  return()
endif()

# Its service, and the whole program, are tested on each engine by tests/data/behaviour/products/.
sluice_add_tests(products SOURCES *.cpp LIBRARIES products-service sluice::webtest)
