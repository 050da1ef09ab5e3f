find_package(doctest REQUIRED)
find_package(nghttp2 REQUIRED)
find_package(OpenSSL REQUIRED)

add_library(test-main STATIC support/main.cpp support/certificates.cpp support/client.cpp support/http2_client.cpp support/wire.cpp support/process.cpp)
target_link_libraries(test-main PUBLIC doctest::doctest nghttp2::nghttp2 OpenSSL::SSL)
target_include_directories(test-main PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_features(test-main PUBLIC cxx_std_23)
target_compile_definitions(test-main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS DOCTEST_CONFIG_USE_STD_HEADERS
                                            "SLUICE_TESTS_DIR=\"${CMAKE_CURRENT_SOURCE_DIR}\"")
# Clang warns about doctest's __COUNTER__ and its <ciso646>.
target_compile_options(test-main PRIVATE -O0 PUBLIC $<$<CXX_COMPILER_ID:Clang>:-Wno-c2y-extensions -Wno-cpp>)

add_custom_target(threaded-tests)
sluice_add_subdirectories(.)
