if(NOT SLUICE_DATA)
  return()
endif()

# All but main() is a library, so that tests can use the routes and the service.
add_library(products-service STATIC product_repository.cpp product_service.cpp routes.cpp)
target_include_directories(products-service PUBLIC ..)
target_link_libraries(products-service PUBLIC sluice::web sluice::data)
sluice_set_warnings(products-service)

add_executable(products main.cpp)
target_link_libraries(products PRIVATE products-service)
sluice_set_warnings(products)
