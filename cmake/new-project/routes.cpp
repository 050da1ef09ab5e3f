#include "routes.hpp"

using namespace sluice;
using namespace std::chrono_literals;

namespace {

Flux<Student> students() {
  return flux::range(1, 30).delay_elements(1s).map(
      [](int i) { return Student{i, "name" + std::to_string(i), "city" + std::to_string(i)}; });
}

}  // namespace

RouterFunction routes() {
  auto router = route();
  router.GET("/hello/{name}", [](Path<"name"> name) { return "Hello, " + *name; });
  router.GET("/student", [] { return ServerResponse::ok().content_type(media::event_stream).body(students()); });
  return router;
}
