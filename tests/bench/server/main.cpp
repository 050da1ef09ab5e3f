#include <sluice/web.hpp>

#include <cstdlib>

using namespace sluice;
using namespace std::chrono_literals;

namespace {

struct Student {
  int id;
  std::string name;
  std::string city;
};

Student student(int i) { return {i, "name" + std::to_string(i), "city" + std::to_string(i)}; }

Mono<ServerResponse> events(Flux<Student> students) {
  return ServerResponse::ok().content_type(media::event_stream).body(std::move(students));
}

RouterFunction files() {
  const char* folder = std::getenv("BENCH_FILES");
  return folder != nullptr ? static_files(folder) : route();
}

RouterFunction routes() {
  const Hub<Student> hub;
  return route()
      .nest("/files", files())
      .GET("/plaintext", [] { return "Hello, World!"; })
      .POST("/echo", [](ServerRequest request) { return request.body_to_mono<std::string>(); })
      .GET("/students/{id}", [](Path<"id", int> id) { return student(*id); })
      .POST("/students", [](Body<std::vector<Student>> students) { return *std::move(students); })
      .GET("/stream",
           [](Query<"n", unsigned> n) { return events(flux::range(1, *n).map([](int i) { return student(i); })); })
      .GET("/subscribe", [hub] { return hub.subscribe("students"); })
      .POST("/publish",
            [hub](Query<"n", unsigned> n) {
              return flux::range(1, *n)
                  .concat_map([hub](int i) { return hub.publish("students", student(i)); })
                  .then(mono::just("published"));
            })
      .GET("/ticks", [] {
        return events(flux::interval(1s).map([](std::int64_t tick) { return student(static_cast<int>(tick) + 1); }));
      });
}

/// The same routes as part of a large service: among a thousand others, with request ids and metrics.
RouterFunction in_production(RouterFunction service) {
  for (int i = 0; i < 1000; ++i) {
    service.GET((i % 2 == 0 ? "/resource" : "/students/{id}/part") + std::to_string(i), [i] { return student(i); });
  }
  const Metrics metrics;
  return service.add(metrics.routes()).filter(tracing()).filter(metrics.filter());
}

}  // namespace

int main(int argc, char** argv) {
  return serve(argc, argv, std::getenv("BENCH_PRODUCTION") != nullptr ? in_production(routes()) : routes());
}
