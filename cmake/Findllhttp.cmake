# Provides llhttp::llhttp: the system's library, or else the C source that Debian 12 ships in node-llhttp.
include(FindPackageHandleStandardArgs)

find_library(llhttp_LIBRARY llhttp)
if(llhttp_LIBRARY)
  find_path(llhttp_INCLUDE_DIR llhttp.h)
  find_package_handle_standard_args(llhttp REQUIRED_VARS llhttp_LIBRARY llhttp_INCLUDE_DIR)
else()
  find_path(llhttp_SOURCE_DIR llhttp.c PATH_SUFFIXES share/llhttp)
  find_path(llhttp_INCLUDE_DIR llhttp.h PATH_SUFFIXES share/include/llhttp)
  find_package_handle_standard_args(llhttp REQUIRED_VARS llhttp_SOURCE_DIR llhttp_INCLUDE_DIR)
endif()

if(NOT llhttp_FOUND OR TARGET llhttp::llhttp)
  return()
endif()

if(llhttp_LIBRARY)
  add_library(llhttp::llhttp UNKNOWN IMPORTED)
  set_target_properties(llhttp::llhttp PROPERTIES IMPORTED_LOCATION "${llhttp_LIBRARY}"
                        INTERFACE_INCLUDE_DIRECTORIES "${llhttp_INCLUDE_DIR}")
  return()
endif()

add_library(sluice_llhttp STATIC
            "${llhttp_SOURCE_DIR}/llhttp.c" "${llhttp_SOURCE_DIR}/api.c" "${llhttp_SOURCE_DIR}/http.c")
add_library(llhttp::llhttp ALIAS sluice_llhttp)
# Loose mode, the default in 8.x, accepts broken chunk framing that callbacks cannot see.
target_compile_definitions(sluice_llhttp PUBLIC LLHTTP_STRICT_MODE=1)
target_include_directories(sluice_llhttp SYSTEM PUBLIC "$<BUILD_INTERFACE:${llhttp_INCLUDE_DIR}>")
set_target_properties(sluice_llhttp PROPERTIES EXPORT_NAME llhttp UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
