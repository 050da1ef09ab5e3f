find_package(libuv REQUIRED)
find_package(llhttp REQUIRED)

sluice_add_subdirectories(.)
