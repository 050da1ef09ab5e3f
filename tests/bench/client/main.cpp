#include <sluice/client.hpp>
#include <sluice/web.hpp>

using namespace sluice;
using namespace std::chrono_literals;

namespace {

struct Student {
  int id;
  std::string name;
  std::string city;
};

struct CallerSettings {
  std::string upstream;
};

/// What a burst of calls is made to.
RouterFunction slow_upstream() {
  return route().GET("/students/{id}",
                     [](Path<"id", int> id) { return mono::just(Student{*id, "name", "city"}).delay_element(200ms); });
}

Mono<Student> fetch_student(const WebClient& upstream, int id) {
  return upstream.get().uri("/students/{id}", id).retrieve().body_to_mono<Student>();
}

/// Makes all the calls at once from an empty pool, and sums the ids that come back.
Mono<long> burst(const WebClient& upstream, unsigned calls) {
  const WebClient roomy = upstream.mutate().settings({.max_connections = calls}).build();
  return flux::range(1, calls)
      .flat_map([roomy](int id) { return fetch_student(roomy, id); }, calls)
      .reduce(0L, [](long sum, const Student& student) { return sum + student.id; });
}

RouterFunction calling(const WebClient& upstream) {
  return route()
      .GET("/students/{id}", [=](Path<"id", int> id) { return fetch_student(upstream, *id); })
      .GET("/stream",
           [=](Query<"n", unsigned> n) {
             return ServerResponse::ok()
                 .content_type(media::event_stream)
                 .body(upstream.get().uri("/stream?n={n}", *n).retrieve().body_to_flux<Student>());
           })
      .GET("/burst", [=](Query<"n", unsigned> n) { return burst(upstream, *n); });
}

}  // namespace

int main(int argc, char** argv) {
  return serve(argc, argv, [](const CallerSettings& settings) {
    return settings.upstream.empty() ? slow_upstream() : calling(WebClient::create(settings.upstream));
  });
}
