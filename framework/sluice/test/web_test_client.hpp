#pragma once

#include <sluice/test/step_verifier.hpp>
#include <sluice/test/virtual_time.hpp>
#include <sluice/web/server.hpp>
#include <sluice/webtest/test_request.hpp>

namespace sluice::test {

/// Sends requests from a test and checks the responses. Link `sluice::webtest`.
///
///     const auto client = WebTestClient::bind_to_router(routes);
///     client.get("/students/1").exchange().expect_status(200).json_path("$.name").is_equal_to("Ada");
class WebTestClient {
 public:
  /// Calls the routes on this thread, with no socket. While the client exists the thread is under a VirtualTime:
  /// the test's own if it has one, which must then outlast the client.
  static WebTestClient bind_to_router(const RouterFunction& routes, const Limits& limits = {});

  /// Speaks HTTP/1.1 to a running server, in real time, on a new connection for each request.
  static WebTestClient bind_to_server(const Server& server) { return bind_to_server(server.url()); }
  /// `url` is as in `http://127.0.0.1:8080`, and may end with a path for every request to start with.
  static WebTestClient bind_to_server(std::string_view url);

  /// A copy that adds this header to each request.
  [[nodiscard]] WebTestClient with_header(std::string_view name, std::string_view value) const;
  /// A copy that waits this long, in real time, for a head or a whole body. The default is StepVerifier's.
  [[nodiscard]] WebTestClient with_timeout(Duration timeout) const;

  /// `target` is a path, with or without a query. Spaces and other characters that cannot be sent are escaped.
  TestRequest request(HttpMethod method, std::string_view target) const;

  TestRequest get(std::string_view target) const { return request(HttpMethod::GET, target); }
  TestRequest head(std::string_view target) const { return request(HttpMethod::HEAD, target); }
  TestRequest post(std::string_view target) const { return request(HttpMethod::POST, target); }
  TestRequest put(std::string_view target) const { return request(HttpMethod::PUT, target); }
  TestRequest patch(std::string_view target) const { return request(HttpMethod::PATCH, target); }
  TestRequest delete_(std::string_view target) const { return request(HttpMethod::DELETE, target); }
  TestRequest options(std::string_view target) const { return request(HttpMethod::OPTIONS, target); }

  /// The clock that a router's handlers run on. Throws IllegalStateError if the client is bound to a server.
  VirtualTime& time() const;

 private:
  explicit WebTestClient(std::shared_ptr<detail::Destination> destination);

  /// What every request starts from.
  TestRequest blank_;
};

}  // namespace sluice::test
