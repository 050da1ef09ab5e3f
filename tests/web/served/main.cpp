// The program that signals_test.cpp runs.
#include <sluice/web.hpp>

using namespace sluice;

int main(int argc, char** argv) {
  return serve(argc, argv,
               route().GET("/quiet", [] { return flux::never<int>(); }).POST("/echo", [](const ServerRequest& request) {
                 return request.body_to_mono<std::string>();
               }));
}
