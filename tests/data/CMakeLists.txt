if(NOT SLUICE_DATA)
  return()
endif()

add_executable(data-served served/main.cpp)
target_link_libraries(data-served PRIVATE sluice::web sluice::data)
target_compile_options(data-served PRIVATE -O0)
set_target_properties(data-served PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
sluice_set_warnings(data-served)

# behaviour/ holds for every engine. Each engine's program defines data_test::fresh_database() and links these objects.
file(GLOB behaviour CONFIGURE_DEPENDS behaviour/*.cpp)
add_library(data-behaviour OBJECT ${behaviour})
target_link_libraries(data-behaviour PUBLIC test-main sluice::data sluice::test sluice::web)
target_compile_options(data-behaviour PRIVATE -O0)
target_compile_definitions(data-behaviour PRIVATE DATA_SERVED_PROGRAM="$<TARGET_FILE:data-served>")
add_dependencies(data-behaviour data-served)
sluice_set_warnings(data-behaviour)
if(SLUICE_BUILD_APPS)
  target_sources(data-behaviour PRIVATE behaviour/products/products_test.cpp)
  target_link_libraries(data-behaviour PUBLIC products-service)
  target_compile_definitions(data-behaviour PRIVATE PRODUCTS_PROGRAM="$<TARGET_FILE:products>")
  add_dependencies(data-behaviour products)
endif()

sluice_add_tests(data THREADED SOURCES *.cpp LIBRARIES data-behaviour)

add_test(NAME data-in-memory COMMAND data-tests "--test-suite-exclude=several connections")
set_tests_properties(data-in-memory PROPERTIES ENVIRONMENT DATA_TESTS_IN_MEMORY=1 TIMEOUT 300)

sluice_add_compile_failure(mistakes/mistakes.cpp ENTITY_WITHOUT_ID "needs a member called id")
sluice_add_compile_failure(mistakes/mistakes.cpp MEMBER_FITS_NO_COLUMN "fits no column")
sluice_add_compile_failure(mistakes/mistakes.cpp FIELD_OF_ANOTHER_KIND "a value of its own kind")

add_subdirectory(postgres)
