find_package(libuv REQUIRED)
find_package(spdlog REQUIRED)
sluice_add_layer(io USES reactive LIBRARIES libuv::libuv spdlog::spdlog)
