#include <students/routes.hpp>

#include <students/page.hpp>
#include <students/stream_handler.hpp>

using namespace sluice;

namespace students {

RouterFunction routes(const StudentSource& source) {
  const StreamHandler stream{source};
  return route()
      .GET("/", [] { return ServerResponse::ok().content_type(media::html).body(page); })
      .GET("/student", stream)
      .GET("/router/customers/stream", stream);
}

}  // namespace students
