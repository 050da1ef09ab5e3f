if(NOT SLUICE_DATA)
  return()
endif()

sluice_add_layer(data USES io json PACKAGES SQLite3 PostgreSQL OpenSSL
                 LIBRARIES ${sluice_sqlite} PostgreSQL::PostgreSQL OpenSSL::SSL)
