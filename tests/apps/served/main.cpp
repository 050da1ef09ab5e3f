// A service for the tests that run serve() as a process.
#include <sluice/web.hpp>

using namespace sluice;
using namespace std::chrono_literals;

struct Greeter {
  std::string greeting = "Hello";
};

int main(int argc, char** argv) {
  return serve(argc, argv, [](const Greeter& settings) {
    if (settings.greeting.empty()) throw std::runtime_error("there is nothing to say");
    return route()
        .GET("/", [settings] { return settings.greeting; })
        .GET("/ticks", [] { return flux::interval(0s, 10ms); })
        .add(health());
  });
}
