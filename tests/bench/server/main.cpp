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

}  // namespace

int main(int argc, char** argv) {
  const Hub<Student> hub;
  return serve(
      argc, argv,
      route()
          .nest("/files", files())
          .GET("/plaintext", [] { return "Hello, World!"; })
          .POST("/echo", [](ServerRequest request) { return request.body_to_mono<std::string>(); })
          .GET("/students/{id}", [](ServerRequest request) { return student(request.path_variable<int>("id")); })
          .POST("/students", [](ServerRequest request) { return request.body_to_mono<std::vector<Student>>(); })
          .GET("/subscribe", [hub] { return hub.subscribe("students"); })
          .POST("/publish",
                [hub](ServerRequest request) {
                  const int count = request.query_param<int>("n").value_or(1);
                  return flux::range(1, std::max(count, 0))
                      .concat_map([hub](int i) { return hub.publish("students", student(i)); })
                      .then(mono::just("published"));
                })
          .GET("/stream",
               [](ServerRequest request) {
                 const int count = request.query_param<int>("n").value_or(30);
                 return events(flux::range(1, std::max(count, 0)).map([](int i) { return student(i); }));
               })
          .GET("/ticks", [] {
            return events(
                flux::interval(1s).map([](std::int64_t tick) { return student(static_cast<int>(tick) + 1); }));
          }));
}
