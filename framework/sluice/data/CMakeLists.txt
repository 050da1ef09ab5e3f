if(NOT SLUICE_DATA)
  return()
endif()

sluice_add_layer(data USES io json PACKAGES SQLite3 PostgreSQL OpenSSL
                 LIBRARIES SQLite3::SQLite3 PostgreSQL::PostgreSQL OpenSSL::SSL)
