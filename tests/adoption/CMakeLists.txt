# These use the libraries as a user gets them, so not those of a sanitizer build.
if(NOT SLUICE_INSTALL OR NOT CMAKE_BUILD_TYPE STREQUAL "Release")
  return()
endif()

get_property(layers GLOBAL PROPERTY SLUICE_LAYERS)
list(JOIN layers "," layers)
foreach(way install deb fetch_content new_project)
  sluice_add_script_test(adoption-${way} ${way}_test.py)
  set_property(TEST adoption-${way} APPEND PROPERTY ENVIRONMENT "ADOPTION_BUILD=${PROJECT_BINARY_DIR}"
                                                                "ADOPTION_LAYERS=${layers}")
endforeach()
set_tests_properties(adoption-deb PROPERTIES SKIP_REGULAR_EXPRESSION "OK .skipped=")
set_tests_properties(adoption-fetch_content PROPERTIES PROCESSORS 2)
# Each install writes a manifest into the build folder.
set_tests_properties(adoption-install adoption-deb adoption-new_project PROPERTIES RESOURCE_LOCK install)
