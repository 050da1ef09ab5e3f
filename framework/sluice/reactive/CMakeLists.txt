find_package(Threads REQUIRED)
sluice_add_layer(reactive LIBRARIES Threads::Threads)
