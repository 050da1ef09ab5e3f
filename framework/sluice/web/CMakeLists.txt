find_package(CLI11 REQUIRED)
sluice_add_layer(web USES http LIBRARIES CLI11::CLI11)
