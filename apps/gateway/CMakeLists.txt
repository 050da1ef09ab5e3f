if(NOT SLUICE_CLIENT)
  return()
endif()

# All but main() is a library, so that tests can use the routes.
add_library(gateway-service STATIC demo_upstream.cpp routes.cpp shop_client.cpp)
target_include_directories(gateway-service PUBLIC ..)
target_link_libraries(gateway-service PUBLIC sluice::web sluice::client)
sluice_set_warnings(gateway-service)

add_executable(gateway main.cpp)
target_link_libraries(gateway PRIVATE gateway-service)
sluice_set_warnings(gateway)
