sluice_add_layer(io USES reactive PACKAGES libuv OpenSSL spdlog LIBRARIES libuv::libuv OpenSSL::SSL spdlog::spdlog)
