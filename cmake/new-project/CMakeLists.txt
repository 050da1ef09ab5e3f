cmake_minimum_required(VERSION 4.4)
project(service CXX)

# Turn these on to link sluice::client, sluice::data or sluice::redis.
set(SLUICE_CLIENT OFF)
set(SLUICE_DATA OFF)
set(SLUICE_REDIS OFF)

# Uses an installed Sluice if there is one, and otherwise builds this copy. To build on other machines too, give
# GIT_REPOSITORY and GIT_TAG in place of SOURCE_DIR.
include(FetchContent)
FetchContent_Declare(sluice SOURCE_DIR [[@SLUICE_FOLDER@]] FIND_PACKAGE_ARGS 0.1)
FetchContent_MakeAvailable(sluice)

# All but main() is a library, so that tests can use the routes.
add_library(routes STATIC routes.cpp)
target_link_libraries(routes PUBLIC sluice::web)

add_executable(service main.cpp)
target_link_libraries(service PRIVATE routes)

enable_testing()
add_executable(routes-test routes_test.cpp)
target_link_libraries(routes-test PRIVATE routes sluice::webtest)
add_test(NAME routes COMMAND routes-test)
