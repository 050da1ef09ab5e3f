// HTTP/2 as other people's clients speak it.
#include <doctest/doctest.h>
#include <sluice/web.hpp>
#include <support/process.hpp>
#include <support/test_server.hpp>

#include <atomic>

using namespace sluice;
using support::eventually;

namespace {

struct Visited {
  explicit Visited(bool tls)
      : web(route()
                .GET("/hello", [] { return "Hello"; })
                .GET("/large", [] { return support::numbered_text(1'000'000); })
                .POST("/echo", [](const ServerRequest& request) { return request.body_to_flux<DataBuffer>(); })
                .POST("/ignore", [] { return mono::just(1).delay_element(std::chrono::milliseconds(20)); })
                .POST("/whole", [](const ServerRequest& request) { return request.body_to_mono<std::string>(); })
                .GET("/endless",
                     [this] { return flux::range(1, 2'000'000'000).do_on_cancel([this] { ++cancelled; }); }),
            {.max_body = 1000}, 1, {.http2 = true, .tls = tls}) {
    folder.write("upload", support::numbered_text(1'000'000));
  }

  std::string url(const char* path) const { return web.server.url() + path; }

  std::atomic<int> cancelled = 0;
  support::ScratchFolder folder;
  support::TestServer web;
};

std::string output_of_client(std::vector<std::string> command, int forgiven_status = 0) {
  command.front() = support::find_program(command.front()).value();
  support::Process client({.command = command});
  std::string output = client.read_rest();
  INFO(output.substr(0, 2000));
  const int status = client.wait();
  CHECK((status == 0 || status == forgiven_status));
  return output;
}

}  // namespace

TEST_CASE("curl downloads, uploads and reads an early refusal over HTTP/2") {
  for (const bool tls : {false, true}) {
    const Visited app(tls);
    const auto curl = [&](const char* path, std::vector<std::string> more, int forgiven_status = 0) {
      more.insert(more.begin(), {"curl", "-q", "-sS", "--insecure", "--noproxy", "*",
                                 tls ? "--http2" : "--http2-prior-knowledge", app.url(path)});
      return output_of_client(more, forgiven_status);
    };
    const std::string upload = "@" + app.folder / "upload";
    CHECK(curl("/hello", {"-w", " %{http_version}"}) == "Hello 2");
    CHECK((curl("/large", {}) == support::numbered_text(1'000'000)));
    CHECK((curl("/echo", {"--data-binary", upload}) == support::numbered_text(1'000'000)));
    // curl 8.14 reports a send error when its own last frame closes a stream that has been answered.
    constexpr int send_error = 55;
    CHECK(curl("/ignore", {"--data-binary", upload, "--stderr", "/dev/null"}, send_error) == "1");
    CHECK(curl("/whole", {"--data-binary", upload, "-o", "/dev/null", "-w", "%{http_code}"}) == "413");
  }
}

TEST_CASE("nghttp and h2load get every answer, with small windows and many streams") {
  for (const bool tls : {false, true}) {
    const Visited app(tls);
    const std::string echoed = output_of_client({"nghttp", "--no-verify-peer", "--window-bits=12", "--padding=100",
                                                 "--data", app.folder / "upload", app.url("/echo")});
    CHECK((echoed == support::numbered_text(1'000'000)));
    const std::string report = output_of_client({"h2load", "-n", "2000", "-c", "4", "-m", "200", app.url("/hello")});
    CHECK(report.contains("2000 succeeded, 0 failed"));
    CHECK(report.contains("(10000) data"));
  }
}

TEST_CASE("Node's client makes calls beside a stream that it does not read, and cancels that") {
  constexpr const char* script = R"(
    const session = require('http2').connect(process.argv[1], { rejectUnauthorized: false });
    const { text } = require('stream/consumers');
    const endless = session.request({ ':path': '/endless', accept: 'text/event-stream' });
    endless.once('response', async () => {
      const sent = 'x'.repeat(300000);
      const calls = Array.from({ length: 5 }, () => text(session.request({ ':path': '/echo', ':method': 'POST' }).end(sent)));
      console.log((await Promise.all(calls)).filter(echoed => echoed === sent).length);
      endless.destroy();
      console.log(await text(session.request({ ':path': '/hello' })));
      session.close();
    });)";
  for (const bool tls : {false, true}) {
    const Visited app(tls);
    CHECK(output_of_client({"node", "--no-warnings", "-e", script, app.url("")}) == "5\nHello\n");
    CHECK(eventually([&] { return app.cancelled == 1; }));
  }
}
