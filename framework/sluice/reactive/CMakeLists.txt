sluice_add_layer(reactive PACKAGES Threads LIBRARIES Threads::Threads)
