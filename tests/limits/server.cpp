// The program that these tests run, with the default limits unless they give it others.
#include <sluice/io/descriptor.hpp>
#include <sluice/web.hpp>

#include <fcntl.h>

using namespace sluice;

namespace {

struct Amount {
  int value;

  static void rules(Rules<Amount>& check) { check(&Amount::value).positive(); }
};

RouterFunction reading_routes() {
  const auto size_of = [](const std::string& text) { return text.size(); };
  return route()
      .POST("/whole", [=](const ServerRequest& request) { return request.body_to_mono<std::string>().map(size_of); })
      .POST("/never", [] { return mono::never<int>(); })
      .POST("/json", [](Body<json::Value> value) { return value->size(); })
      .POST("/amounts", [](Body<std::vector<Amount>> amounts) { return amounts->size(); })
      .POST("/elements", [](const ServerRequest& request) { return request.body_to_flux<std::string>().count(); })
      .POST("/form", [](const ServerRequest& request) { return request.form_data().then(); })
      .POST("/parts", [](const ServerRequest& request) {
        return request.multipart().concat_map([](const Part& part) { return part.text(); }).count();
      });
}

RouterFunction hub_routes() {
  const Hub<std::string> hub;
  return route()
      .GET("/events", [hub](Query<"t", std::vector<std::string>> topics) { return hub.subscribe(*topics); })
      .POST("/events", [hub](Query<"size", std::size_t> size) { return hub.publish("a", std::string(*size, 'x')); });
}

/// Routes that use up what the server needs.
RouterFunction wasteful_routes() {
  const Shared<std::vector<io::Descriptor>> hoard;
  return route()
      .PUT("/hoard",
           [hoard] {
             hoard.update([](std::vector<io::Descriptor>& held) {
               while (io::Descriptor next{open("/dev/null", O_RDONLY)}) held.push_back(std::move(next));
             });
           })
      .DELETE("/hoard", [hoard] { hoard.set({}); })
      .POST("/log", [](Query<"lines", int> lines) {
        for (int line = 0; line < *lines; ++line) logging::info("a line for the log", {{"number", line}});
      });
}

}  // namespace

int main(int argc, char** argv) {
  return serve(argc, argv,
               route()
                   .GET("/ping", [] { return "pong"; })
                   .GET("/large", [] { return std::string(std::size_t{1} << 20, 'x'); })
                   .nest("/files", static_files("."))
                   .add(reading_routes())
                   .add(hub_routes())
                   .add(wasteful_routes()));
}
