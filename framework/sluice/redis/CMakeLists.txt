if(NOT SLUICE_REDIS)
  return()
endif()

sluice_add_layer(redis USES web PACKAGES hiredis LIBRARIES hiredis::hiredis)
# A program picks the hub's store by URL and names nothing in this library, so the linker would leave it out.
target_link_options(sluice_redis INTERFACE LINKER:-u,sluice_redis_hub_store)

# The script is compiled in without its comment lines, since its text goes to Redis.
file(READ hub/history.lua history_lua)
string(REGEX REPLACE "(^|\n) *--[^\n]*" "" history_lua "${history_lua}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS hub/history.lua)
configure_file(hub/history_lua.cpp.in history_lua.cpp @ONLY)
target_sources(sluice_redis PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/history_lua.cpp")
