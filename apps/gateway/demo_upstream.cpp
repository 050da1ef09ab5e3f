#include <gateway/demo_upstream.hpp>

#include <gateway/model.hpp>

using namespace sluice;
using namespace std::chrono_literals;

namespace gateway {

RouterFunction demo_upstream() {
  const Flux<Student> students = flux::range(1, 30).delay_elements(1s).map(
      [](int id) { return Student{id, "name" + std::to_string(id), "city" + std::to_string(id)}; });
  return route()
      .GET("/orders/{id}",
           [](Path<"id", long> id) -> Mono<Order> {
             if (*id < 1 || *id > 100) return mono::empty();
             return mono::just(Order{*id, *id % 10 + 1});
           })
      .GET("/customers/{id}", [](Path<"id", long> id) { return Customer{*id, "customer" + std::to_string(*id)}; })
      .GET("/student", [=] { return ServerResponse::ok().content_type(media::event_stream).body(students); });
}

}  // namespace gateway
