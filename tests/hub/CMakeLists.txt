# behaviour/ holds for every store. Each store's program defines hub_test::settings() and links these objects.
file(GLOB behaviour CONFIGURE_DEPENDS behaviour/*.cpp)
add_library(hub-behaviour OBJECT ${behaviour})
target_link_libraries(hub-behaviour PUBLIC test-main sluice::web)
target_compile_options(hub-behaviour PRIVATE -O0)
sluice_set_warnings(hub-behaviour)

sluice_add_tests(hub THREADED SOURCES *.cpp LIBRARIES hub-behaviour)
sluice_repeat_tests_over(hub http2)
