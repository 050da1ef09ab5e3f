#include <sluice/client.hpp>

#include "model.hpp"

namespace ways {

using namespace sluice;

RouterFunction calling_routes(const std::string& upstream, bool http2) {
  const WebClient client = WebClient::builder()
                               .base_url(upstream)
                               .settings({.protocol = http2 ? HttpProtocol::http2_only : HttpProtocol::http1_only})
                               .build();
  const auto passing_on = [client](const ServerRequest& request) {
    const std::string_view path = request.path().substr(request.path().rfind('/'));
    return client.get()
        .uri(std::string("/operators").append(path).append("?").append(request.query()))
        .accept(media::event_stream)
        .retrieve();
  };
  RouterFunction routes = route();
  for_each_shape([&]<class T>(const char* path, std::type_identity<T>) {
    routes.POST(path, [client, target = std::string("/typed") + path](Body<std::vector<T>> values) {
      return client.post().uri(target).body_value(*values).retrieve().template body_to_mono<std::vector<T>>();
    });
  });
  return routes
      .POST("/bytes",
            [client](Body<std::string> bytes) {
              return client.post()
                  .uri("/typed/bytes")
                  .body_value(*std::move(bytes))
                  .retrieve()
                  .body_to_mono<std::string>();
            })
      .GET("/readings", [=](const ServerRequest& request) { return passing_on(request).body_to_flux<Reading>(); })
      .GET("/pages", [=](const ServerRequest& request) { return passing_on(request).body_to_flux<std::string>(); });
}

}  // namespace ways
