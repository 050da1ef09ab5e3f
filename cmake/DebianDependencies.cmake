# CPack runs this to turn the CMake packages that the layers need into the .deb's Depends.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()

set(debian_hiredis libhiredis-dev)
set(debian_libuv libuv1-dev)
set(debian_llhttp libllhttp-dev)
set(debian_nghttp2 libnghttp2-dev)
set(debian_OpenSSL libssl-dev)
set(debian_PostgreSQL libpq-dev)
set(debian_re2 libre2-dev pkgconf)
set(debian_simdjson libsimdjson-dev)
set(debian_spdlog libspdlog-dev)
set(debian_SQLite3 libsqlite3-dev)
set(debian_Threads libc6-dev)
set(debian_uriparser liburiparser-dev)
set(debian_yaml-cpp libyaml-cpp-dev)
set(debian_ZLIB zlib1g-dev)

# These change their binary interface between versions, and the static libraries fit only the one that built them.
set(pinned libhiredis-dev libllhttp-dev libre2-dev libsimdjson-dev libspdlog-dev libyaml-cpp-dev)

# The compiler and CMake are not listed: Debian's are too old, so they come from elsewhere.
set(depends "")
foreach(package IN LISTS CPACK_SLUICE_PACKAGES)
  if(NOT DEFINED debian_${package})
    message(FATAL_ERROR "Name the Debian package that provides ${package} in ${CMAKE_CURRENT_LIST_FILE}.")
  endif()
  list(APPEND depends ${debian_${package}})
endforeach()
foreach(name IN LISTS pinned)
  list(FIND depends ${name} place)
  if(place GREATER_EQUAL 0)
    execute_process(COMMAND dpkg-query --show "--showformat=\${Version}" ${name}
                    OUTPUT_VARIABLE version COMMAND_ERROR_IS_FATAL ANY)
    # Any Debian revision will do.
    string(REGEX REPLACE "-[^-]*$" "" version "${version}")
    list(REMOVE_AT depends ${place})
    list(APPEND depends "${name} (>= ${version})" "${name} (<< ${version}.0~)")
  endif()
endforeach()
list(SORT depends)
list(JOIN depends ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
