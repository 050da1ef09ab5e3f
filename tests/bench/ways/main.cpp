// Serves each feature at /WAY/FEATURE, once for each way of writing it, with the public API and default settings.
#include "model.hpp"

#include <cstdlib>

namespace ways {
namespace {

using namespace sluice;

RouterFunction typed() {
  RouterFunction routes = route();
  for_each_shape([&routes]<class T>(const char* path, std::type_identity<T>) {
    routes.POST(path, [](Body<std::vector<T>> values) { return *std::move(values); });
  });
  return routes
      .GET("/items/{item}", [](Path<"item", int> item, Query<"q"> search, Header<"Accept-Language"> language,
                               Cookie<"session"> session) { return Visit{*item, *search, *language, *session}; })
      .POST("/bytes", [](Body<std::string> bytes) { return *std::move(bytes); })
      .POST("/survey", [](Form<Survey> survey) { return *std::move(survey); });
}

RouterFunction canonical() {
  RouterFunction routes = route();
  for_each_shape([&routes]<class T>(const char* path, std::type_identity<T>) {
    routes.POST(
        path, [](ServerRequest request) { return ServerResponse::ok().body(request.body_to_mono<std::vector<T>>()); });
  });
  return routes
      .GET("/items/{item}",
           [](ServerRequest request) {
             return ServerResponse::ok().body(Visit{
                 request.path_variable<int>("item"), request.query_param("q").value_or(""),
                 std::string(request.header("Accept-Language").value_or("")), request.cookie("session").value_or("")});
           })
      .POST("/bytes",
            [](ServerRequest request) { return ServerResponse::ok().body(request.body_to_mono<std::string>()); })
      .POST("/survey", [](ServerRequest request) {
        return ServerResponse::ok().body(request.form_data().map(
            [](const FormData& form) { return Survey{form.find("name").value_or(""), form.all("answer")}; }));
      });
}

RouterFunction by_element() {
  RouterFunction routes = route();
  for_each_shape([&routes]<class T>(const char* path, std::type_identity<T>) {
    routes.POST(path, [](Body<Flux<T>> values) { return values->collect_list(); });
  });
  return routes;
}

RouterFunction dynamic() {
  return route().POST("/{shape}", [](Body<json::Value> value) { return *std::move(value); });
}

/// The streams, with `before` applied to their source and `after` to their last step.
template <class Before, class After>
RouterFunction streams(Before before, After after) {
  return route()
      .GET("/readings", [=](Count n) { return after(before(flux::range(0, *n)).map(&reading)); })
      .GET("/pages",
           [=](Count n, Size size) {
             return after(before(flux::range(0, *n)).map([size = *size](int) { return page(size); }));
           })
      .GET("/total", [=](Count n) {
        return after(before(flux::range(0, *n)).concat_map(&look_up).reduce(std::int64_t{0}, std::plus<>()));
      });
}

RouterFunction broadcasting(HubSettings settings) {
  const Hub<std::string> hub(std::move(settings));
  return route()
      .GET("/subscribe", [hub] { return hub.subscribe("pages"); })
      .POST("/publish", [hub](Count n, Size size) {
        return flux::range(0, *n)
            .flat_map([hub, size = *size](int) { return hub.publish("pages", page(size)); })
            .then(mono::just("published"));
      });
}

RouterFunction routes() {
  const auto as_it_is = [](auto steps) { return steps; };
  RouterFunction all = route();
  if (const char* url = std::getenv("BENCH_REDIS")) all.nest("/redis", broadcasting({.url = url}));
  if (const char* url = std::getenv("BENCH_SQLITE")) all.nest("/sqlite", stored_routes(url));
  if (const char* url = std::getenv("BENCH_POSTGRES")) all.nest("/postgres", stored_routes(url));
  if (const char* url = std::getenv("BENCH_UPSTREAM")) {
    all.nest("/client", calling_routes(url, false)).nest("/client-h2", calling_routes(url, true));
  }
  return all.nest("/usual", typed().add(streams(as_it_is, as_it_is)))
      .nest("/typed", typed())
      .nest("/canonical", canonical())
      .nest("/by-element", by_element())
      .nest("/dynamic", dynamic())
      .nest("/operators", streams(as_it_is, as_it_is))
      .nest("/subscribe_on", streams(as_it_is, [](auto steps) { return steps.subscribe_on(parallel()); }))
      .nest("/publish_on", streams([](auto source) { return source.publish_on(parallel()); }, as_it_is))
      .nest("/hub", broadcasting({}))
      .add(coroutine_routes());
}

}  // namespace
}  // namespace ways

int main(int argc, char** argv) { return sluice::serve(argc, argv, ways::routes()); }
