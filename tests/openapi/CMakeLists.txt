sluice_add_tests(openapi SOURCES openapi_test.cpp LIBRARIES sluice::web)
target_compile_definitions(openapi-tests PRIVATE "SLUICE_OPENAPI_SAMPLE=\"${CMAKE_CURRENT_BINARY_DIR}/sample.json\"")

configure_file(package.json package.json COPYONLY)
configure_file(validate.js validate.js COPYONLY)
add_test(NAME openapi-validator-install
         COMMAND npm install --engine-strict --prefer-offline --ignore-scripts --no-audit --no-fund --no-package-lock)
add_test(NAME openapi-validator COMMAND node validate.js "${CMAKE_CURRENT_BINARY_DIR}/sample.json")
set_tests_properties(openapi openapi-validator-install PROPERTIES FIXTURES_SETUP openapi-sample TIMEOUT 300)
set_tests_properties(openapi-validator PROPERTIES FIXTURES_REQUIRED openapi-sample)
