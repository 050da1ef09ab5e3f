find_package(libuv REQUIRED)
sluice_add_tests(blocking THREADED SOURCES *.cpp LIBRARIES sluice::blocking sluice::web libuv::libuv)
# The library's fortified functions are used only in optimised code.
set_source_files_properties(fortified_calls.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_OPTIONS "-O1;-U_FORTIFY_SOURCE;-D_FORTIFY_SOURCE=2;-D_FILE_OFFSET_BITS=64")
