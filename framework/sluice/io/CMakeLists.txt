sluice_add_layer(io USES reactive PACKAGES libuv spdlog LIBRARIES libuv::libuv spdlog::spdlog)
