if(NOT SLUICE_DATA)
  return()
endif()

sluice_add_layer(data USES io json PACKAGES SQLite3 LIBRARIES SQLite::SQLite3)
