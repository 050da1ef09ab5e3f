# Provides re2::re2. Debian 12's package has no CMake configuration.
include(FindPackageHandleStandardArgs)

# Later versions need Abseil's libraries too, which pkg-config lists.
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(re2_pc QUIET re2)
endif()
find_package_handle_standard_args(re2 REQUIRED_VARS re2_pc_LINK_LIBRARIES PKG_CONFIG_EXECUTABLE)

if(re2_FOUND AND NOT TARGET re2::re2)
  add_library(re2::re2 INTERFACE IMPORTED)
  # Its compile flags are left out, since they name an older C++ standard.
  set_target_properties(re2::re2 PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${re2_pc_INCLUDE_DIRS}"
                        INTERFACE_LINK_LIBRARIES "${re2_pc_LINK_LIBRARIES}")
endif()
