if(NOT SLUICE_CLIENT)
  return()
endif()

sluice_add_layer(client USES http PACKAGES uriparser LIBRARIES uriparser::uriparser)
