if(NOT SLUICE_DATA)
  return()
endif()

sluice_add_layer(data USES io json PACKAGES SQLite3 PostgreSQL LIBRARIES SQLite::SQLite3 PostgreSQL::PostgreSQL)
