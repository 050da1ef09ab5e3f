#include "model.hpp"

namespace ways {

using namespace sluice;

namespace {

RouterFunction awaiting() {
  RouterFunction routes = route();
  for_each_shape([&routes]<class T>(const char* path, std::type_identity<T>) {
    routes.POST(path, [](ServerRequest request) -> Mono<std::vector<T>> {
      co_return co_await request.body_to_mono<std::vector<T>>();
    });
  });
  return routes
      .GET("/items/{item}",
           [](Path<"item", int> item, Query<"q"> search, Header<"Accept-Language"> language,
              Cookie<"session"> session) -> Mono<Visit> { co_return Visit{*item, *search, *language, *session}; })
      .POST("/bytes",
            [](ServerRequest request) -> Mono<std::string> { co_return co_await request.body_to_mono<std::string>(); })
      .GET("/readings",
           [](Count n) -> Flux<Reading> {
             for (int i = 0; i < *n; ++i) co_yield reading(i);
           })
      .GET("/pages",
           [](Count n, Size size) -> Flux<std::string> {
             for (int i = 0; i < *n; ++i) co_yield page(*size);
           })
      .GET("/total", [](Count n) -> Mono<std::int64_t> {
        std::int64_t total = 0;
        for (int i = 0; i < *n; ++i) total += co_await look_up(i);
        co_return total;
      });
}

RouterFunction iterating() {
  return route()
      .GET("/readings",
           [](Count n) -> Flux<Reading> {
             auto numbers = iterate(flux::range(0, *n));
             while (const auto i = co_await numbers.next()) co_yield reading(*i);
           })
      .GET("/total", [](Count n) -> Mono<std::int64_t> {
        std::int64_t total = 0;
        auto numbers = iterate(flux::range(0, *n));
        while (const auto i = co_await numbers.next()) total += co_await look_up(*i);
        co_return total;
      });
}

}  // namespace

RouterFunction coroutine_routes() { return route().nest("/coroutine", awaiting()).nest("/iterate", iterating()); }

}  // namespace ways
