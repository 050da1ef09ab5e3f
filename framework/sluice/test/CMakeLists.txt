sluice_add_layer(test USES reactive json)
