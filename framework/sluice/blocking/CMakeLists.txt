# The blocking detector is apart from sluice::test because it replaces C library functions in whatever links it.
sluice_add_layer(blocking USES test LIBRARIES ${CMAKE_DL_LIBS})
# The replacements can be called before a sanitizer has started, and must not meet the fortified inline versions.
set_source_files_properties(interposers.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_OPTIONS "-fno-sanitize=all;-fno-lto;-U_FORTIFY_SOURCE")
