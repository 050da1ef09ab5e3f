sluice_add_layer(json PACKAGES simdjson LIBRARIES simdjson::simdjson)
