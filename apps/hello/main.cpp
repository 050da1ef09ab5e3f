#include <sluice/web.hpp>

using namespace sluice;
using namespace std::chrono_literals;

struct Greeting {
  std::string message;
};

int main(int argc, char** argv) {
  auto routes = route();
  routes.GET("/", [] { return "Hello, World!"; });
  routes.GET("/hello/{name}", [](Path<"name"> name) { return Greeting{"Hello, " + *name}; });
  routes.GET("/ticks", [] { return ServerResponse::ok().content_type(media::event_stream).body(flux::interval(1s)); });
  return serve(argc, argv, routes);
}
