# The page is compiled into the program, which then needs no files beside it.
file(READ page.html page_html)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page.html)
configure_file(page.cpp.in page.cpp @ONLY)

# All but main() is a library, so that tests can use the routes.
add_library(chat-service STATIC routes.cpp "${CMAKE_CURRENT_BINARY_DIR}/page.cpp")
target_include_directories(chat-service PUBLIC ..)
target_link_libraries(chat-service PUBLIC sluice::web)
sluice_set_warnings(chat-service)

add_executable(chat main.cpp)
target_link_libraries(chat PRIVATE chat-service $<$<BOOL:${SLUICE_REDIS}>:sluice::redis>)
sluice_set_warnings(chat)
