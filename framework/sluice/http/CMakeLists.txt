find_package(llhttp REQUIRED)
sluice_add_layer(http USES io json LIBRARIES llhttp::llhttp)
