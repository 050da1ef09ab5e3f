# Provides hiredis::hiredis. Debian 12's CMake configuration has no such target.
include(FindPackageHandleStandardArgs)

find_library(hiredis_LIBRARY hiredis)
find_path(hiredis_INCLUDE_DIR hiredis/hiredis.h)
find_package_handle_standard_args(hiredis REQUIRED_VARS hiredis_LIBRARY hiredis_INCLUDE_DIR
                                  REASON_FAILURE_MESSAGE "Install libhiredis-dev, or configure with -DSLUICE_REDIS=OFF.")

if(hiredis_FOUND AND NOT TARGET hiredis::hiredis)
  add_library(hiredis::hiredis UNKNOWN IMPORTED)
  set_target_properties(hiredis::hiredis PROPERTIES IMPORTED_LOCATION "${hiredis_LIBRARY}"
                        INTERFACE_INCLUDE_DIRECTORIES "${hiredis_INCLUDE_DIR}")
endif()
