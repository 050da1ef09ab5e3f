find_package(llhttp REQUIRED)
find_package(ZLIB REQUIRED)
sluice_add_layer(http USES io json LIBRARIES llhttp::llhttp ZLIB::ZLIB)
