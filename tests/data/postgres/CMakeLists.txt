find_package(PostgreSQL REQUIRED)

add_library(postgres-test-server STATIC postgres_server.cpp)
target_link_libraries(postgres-test-server PUBLIC test-main sluice::io PRIVATE PostgreSQL::PostgreSQL)
target_compile_options(postgres-test-server PRIVATE -O0)
sluice_set_warnings(postgres-test-server)

sluice_add_tests(postgres THREADED SOURCES engine.cpp *_test.cpp LIBRARIES data-behaviour postgres-test-server)
