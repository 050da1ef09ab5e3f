find_package(CLI11 REQUIRED)
find_package(re2 REQUIRED)
sluice_add_layer(web USES http LIBRARIES CLI11::CLI11 re2::re2)
