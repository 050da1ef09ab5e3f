if(NOT SLUICE_DATA)
  return()
endif()

# Newer versions of CMake have renamed the target, and warn about the old name.
set(sqlite $<IF:$<TARGET_EXISTS:SQLite3::SQLite3>,SQLite3::SQLite3,SQLite::SQLite3>)
sluice_add_layer(data USES io json PACKAGES SQLite3 PostgreSQL OpenSSL
                 LIBRARIES ${sqlite} PostgreSQL::PostgreSQL OpenSSL::SSL)
