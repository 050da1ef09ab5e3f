// The program that is soaked. It serves the same routes on a second port with TLS, and finds its certificate and
// files in the folder that it starts in.
#include <soak/content.hpp>
#include <support/sanitizer.hpp>

#include <sluice/http/detail/spare_buffers.hpp>
#include <sluice/web.hpp>

#include <malloc.h>

#include <set>

// NOLINTNEXTLINE(bugprone-reserved-identifier): the sanitizers' own name, which GCC has no header for
extern "C" std::size_t __sanitizer_get_current_allocated_bytes();

using namespace sluice;
using namespace std::chrono_literals;

namespace {

using Seed = Path<"seed", std::uint64_t>;
using Size = Query<"size", std::size_t>;

std::size_t heap_in_use() {
  if constexpr (support::is_sanitized) {
    return __sanitizer_get_current_allocated_bytes();
  } else {
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
  }
}

/// Frees what this loop keeps for reuse. Each cache has a cap, but together they are large enough to hide a leak.
void empty_caches() {
  const std::string too_large_to_keep_a_parser_for = json::to_string(soak::content(0, soak::largest_content));
  json::parse<std::string>(too_large_to_keep_a_parser_for).value();
  for (bool more = true; more;) {
    ByteBuffer spare;
    http::borrow_spare_buffer(spare);
    more = spare.capacity() > 0;
  }
  for (detail::pool::FreeList& list : detail::pool::free_lists) {
    for (; list.head != nullptr; ++list.room) ::operator delete(std::exchange(list.head, list.head->next));
  }
}

Mono<ServerResponse> events(Flux<std::string> data) {
  return ServerResponse::ok().content_type(media::event_stream).body(std::move(data));
}

RouterFunction stream_routes() {
  const Hub<std::string> hub({.max_events = 16});
  const Shared<std::set<std::uint64_t>> floods;
  return route()
      .GET("/live", [hub] { return hub.subscribe("live"); })
      .POST("/live", [hub](Body<std::string> data) { return hub.publish("live", *data).then(hub.current_id()); })
      .GET("/ticks/{seed}",
           [](Seed seed) {
             return events(flux::interval(2s).map([seed](std::int64_t tick) { return soak::event_data(*seed, tick); }));
           })
      .GET(
          "/flood/{seed}",
          [floods](Seed seed) {
            floods.update([&](auto& running) { running.insert(*seed); });
            return events(flux::range(0, 1'000'000'000)
                              .map([seed](int index) { return soak::event_data(*seed, index, soak::flood_event_size); })
                              .do_finally([floods, seed](SignalType) {
                                floods.update([&](auto& running) { running.erase(*seed); });
                              }));
          })
      .GET("/flooding/{seed}",
           [floods](Seed seed) { return floods.read([&](const auto& running) { return running.contains(*seed); }); });
}

RouterFunction request_routes() {
  return route()
      .GET("/now/{seed}", [](Seed seed, Size size) { return soak::content(*seed, *size); })
      .GET("/later/{seed}",
           [](Seed seed, Size size) {
             return mono::from_callable([=] { return soak::content(*seed, *size); })
                 .subscribe_on(bounded_elastic())
                 .delay_element(5ms);
           })
      .POST("/whole", [](Body<std::string> body) { return *body; })
      .POST("/echo", [](const ServerRequest& request) { return request.body_to_flux<DataBuffer>(); })
      .POST("/elements", [](Body<Flux<std::string>> elements) { return elements->collect_list(); })
      .POST("/parts", [](const ServerRequest& request) {
        return request.multipart().concat_map([](const Part& part) { return part.text(); }).collect_list();
      });
}

}  // namespace

int main(int argc, char** argv) {
  RouterFunction routes = route()
                              .add(stream_routes())
                              .add(request_routes())
                              .nest("/files", static_files("files"))
                              .DELETE("/caches", empty_caches)
                              .GET("/heap", heap_in_use)
                              .filter(tracing())
                              .filter(Metrics().filter());
  const Limits limits{.head_timeout = 4s, .body_timeout = 4s, .idle_timeout = forever, .write_timeout = 4s};
  const Server secure =
      Server::start(routes, {.port = 0, .threads = 2, .limits = limits, .tls = {"certificate.pem", "key.pem"}});
  routes.GET("/secure-port", [port = secure.port()] { return port; });
  return serve(argc, argv, routes, {.threads = 2, .limits = limits});
}
