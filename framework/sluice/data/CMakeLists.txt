if(NOT SLUICE_DATA)
  return()
endif()

find_package(SQLite3 3.37 REQUIRED)
sluice_add_layer(data USES io json PACKAGES SQLite3 LIBRARIES SQLite::SQLite3)
