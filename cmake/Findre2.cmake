# Provides re2::re2. Debian 12's package has no CMake configuration.
include(FindPackageHandleStandardArgs)

find_package(PkgConfig REQUIRED)
# Later versions need Abseil's libraries too, which pkg-config lists.
pkg_check_modules(re2_pc QUIET re2)
find_package_handle_standard_args(re2 REQUIRED_VARS re2_pc_LINK_LIBRARIES)

if(re2_FOUND AND NOT TARGET re2::re2)
  add_library(re2::re2 INTERFACE IMPORTED)
  # Its compile flags are left out, since they name an older C++ standard.
  set_target_properties(re2::re2 PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${re2_pc_INCLUDE_DIRS}"
                        INTERFACE_LINK_LIBRARIES "${re2_pc_LINK_LIBRARIES}")
endif()
