// Each case must stop at its static_assert.
#include <sluice/web/router.hpp>

using namespace sluice;

struct Counter {
  int next() { return ++count; }
  int count = 0;
};

struct Checked {
  int number;
  std::string text;
#if defined(RULES_THAT_ARE_NOT_STATIC)
  void rules(Rules<Checked>& check) { check(&Checked::number).min(1); }
#elif defined(LENGTH_OF_A_NUMBER)
  static void rules(Rules<Checked>& check) { check(&Checked::number).max_length(1); }
#elif defined(RANGE_OF_A_STRING)
  static void rules(Rules<Checked>& check) { check(&Checked::text).min("a"); }
#endif
};

void add_mistake(RouterFunction& routes) {
#if defined(UNKNOWN_HANDLER_PARAMETER)
  routes.GET("/{id}", [](int id) { return id; });
#elif defined(MUTABLE_HANDLER)
  routes.GET("/", [count = 0]() mutable { return ++count; });
#elif defined(MUTATING_MEMBER_HANDLER)
  routes.GET("/", {&Counter::next, Counter()});
#elif defined(MEMBER_HANDLER_WITHOUT_OBJECT)
  routes.GET("/", &Counter::next);
#elif defined(AUTO_HANDLER_PARAMETERS)
  routes.GET("/", [](auto, auto) {});
#elif defined(TWO_BODIES)
  routes.POST("/", [](Body<int>, Form<Counter>) {});
#elif defined(STRUCT_AS_ONE_QUERY_VALUE)
  routes.GET("/", [](Query<"q", Counter>) {});
#elif defined(NUMBER_AS_WHOLE_QUERY)
  routes.GET("/", [](QueryParams<int>) {});
#elif defined(FLUX_OF_MONOS)
  routes.GET("/", [] { return flux::range(1, 3).map([](int id) { return mono::just(id); }); });
#elif defined(FILTER_WITHOUT_NEXT)
  routes.filter([](const ServerRequest&) { return ServerResponse::ok(); });
#elif defined(FILTER_WITHOUT_RESULT)
  routes.filter([](const ServerRequest& request, const HandlerFunction& next) { (void)next(request); });
#elif defined(BEFORE_THAT_ANSWERS)
  routes.before([](const ServerRequest&) { return ServerResponse::ok(); });
#elif defined(AFTER_ON_A_COPY)
  routes.after([](const ServerRequest&, ServerResponse response) { response.header("A", "b"); });
#elif defined(AFTER_WITHOUT_RESPONSE)
  routes.after([](const ServerRequest&, ServerResponse) { return mono::empty<void>(); });
#elif defined(ERROR_HANDLER_WITHOUT_STATUS)
  routes.on_error([](const Error& error) { return error.what(); });
#else
  routes.POST("/", [](Body<Checked>) {});
#endif
}
