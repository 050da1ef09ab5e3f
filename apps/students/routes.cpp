#include <students/routes.hpp>

#include <students/page.hpp>
#include <students/stream_handler.hpp>
#include <students/student_api.hpp>

using namespace sluice;

namespace students {

RouterFunction routes(const StudentSource& source) {
  RouterFunction all;
  all.GET("/", [] { return page; }).produces(media::html).summary("A page that shows the stream");
  for (const char* path : {"/student", "/router/customers/stream"}) {
    all.GET(path, StreamHandler{source}).produces(media::event_stream).summary("Stream made-up students");
  }
  return all.add(student_api(StudentRepository())).openapi("/openapi.json", {.title = "Students"});
}

}  // namespace students
