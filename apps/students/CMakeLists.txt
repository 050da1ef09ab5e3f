# The page is compiled into the program, which then needs no files beside it.
file(READ page.html page_html)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page.html)
configure_file(page.cpp.in page.cpp @ONLY)

# All but main() is a library, so that tests can use the routes.
add_library(students-service STATIC routes.cpp stream_handler.cpp student_api.cpp student_repository.cpp
                                    student_source.cpp "${CMAKE_CURRENT_BINARY_DIR}/page.cpp")
target_include_directories(students-service PUBLIC ..)
target_link_libraries(students-service PUBLIC sluice::web)
sluice_set_warnings(students-service)

add_executable(students main.cpp)
target_link_libraries(students PRIVATE students-service)
sluice_set_warnings(students)
