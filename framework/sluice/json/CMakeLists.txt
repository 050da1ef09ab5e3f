find_package(simdjson REQUIRED)

sluice_add_layer(json LIBRARIES simdjson::simdjson)
