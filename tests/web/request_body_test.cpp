#include <sluice/web.hpp>
#include <support/captured_log.hpp>
#include <support/scratch_folder.hpp>
#include <support/test_server.hpp>

#include <doctest/doctest.h>

#include <sstream>

using namespace sluice;
using namespace std::chrono_literals;

namespace {

struct Reading {
  int n;
};

const std::string as_ndjson = "Content-Type: application/x-ndjson";
const std::string as_multipart = "Content-Type: multipart/form-data; boundary=b";
const std::string endless_length = "Content-Length: 1000000000000";

std::string form_part(const std::string& name, const std::string& content, const std::string& more = "") {
  return "--b\r\nContent-Disposition: form-data; name=" + name + more + "\r\n\r\n" + content + "\r\n";
}

Mono<std::string> name_and_text(const Part& part) {
  return part.text().map([part](std::string text) { return part.name() + '=' + text; });
}

Flux<Part> parts_named(const ServerRequest& request, const std::string& name) {
  return request.multipart().filter([name](const Part& part) { return part.name() == name; });
}

RouterFunction body_routes() {
  const auto lists = [](auto flux_for) {
    return [flux_for](const ServerRequest& request) { return flux_for(request).collect_list(); };
  };
  using Request = const ServerRequest&;
  return route()
      .POST("/readings", lists([](Request request) { return request.body_to_flux<Reading>(); }))
      .POST("/strings", lists([](Request request) { return request.body_to_flux<std::string>(); }))
      .POST("/elsewhere", lists([](Request request) { return request.body_to_flux<int>().subscribe_on(parallel()); }))
      .POST("/first", lists([](Request request) { return request.body_to_flux<int>().take(1); }))
      .POST("/echo", [](Request request) { return request.body_to_flux<DataBuffer>(); })
      .POST("/relay", [](Request request) { return request.body_to_flux<Reading>(); })
      .POST("/late",
            [](Request request) {
              return flux::just(0, 1).delay_elements(1ms).flat_map(
                  [request](int step) { return step == 0 ? flux::just(0) : request.body_to_flux<int>(); });
            })
      .POST("/form",
            [](Request request) {
              return request.form_data().map([](const FormData& form) {
                const UploadedFile* file = form.file("f");
                return form.find("a").value_or("none") + std::to_string(form.all("a").size()) +
                       (file != nullptr ? file->filename + file->content : "");
              });
            })
      .POST("/parts", lists([](Request request) { return request.multipart().flat_map(name_and_text); }))
      .POST("/parts/z", lists([](Request request) { return parts_named(request, "z").flat_map(name_and_text); }))
      .POST("/parts/elsewhere", lists([](Request request) {
              return request.multipart().publish_on(parallel()).flat_map(name_and_text, 1);
            }))
      .POST("/parts/kept", lists([](Request request) {
              return request.multipart().collect_list().flat_map_many([](std::vector<Part> parts) {
                return flux::from_iterable(std::move(parts)).flat_map(name_and_text);
              });
            }))
      .POST("/parts/echo", [](Request request) {
        return parts_named(request, "z")
            .take(1)
            .delay_elements(1ms)
            .flat_map([](Part part) { return part.content(); }, 1, 1);
      });
}

/// Sends until the server stops taking it, and returns how many blocks that was, or `most` if it never stops.
std::size_t blocks_sent_until_paused(const support::TestServer& web, support::Client& client, std::size_t most) {
  std::string block;
  while (block.size() < std::size_t{1024} * 1024) block += std::string(1022, ' ') + "1\n";
  std::size_t sent = 0;
  for (int refusals = 0; refusals < 20 && sent < most * block.size();) {
    const std::size_t taken = client.try_send(std::string_view(block).substr(sent % block.size()));
    sent += taken;
    refusals = taken == 0 ? refusals + 1 : 0;
    if (taken == 0) web.catch_up();
  }
  return sent / block.size();
}

}  // namespace

TEST_CASE("a body is decoded by its media type, however that is spelled") {
  const support::TestServer web(body_routes(), {.max_body = 32});
  const std::string both = R"([{"n":1},{"n":2}])";
  struct Case {
    std::string target, type, body;
    int status;
    std::string answer;
  };
  const Case cases[] = {
      {"/readings", "application/json", both, 200, both},
      {"/readings", "", both, 200, both},
      {"/readings", "Application/Vnd.Acme+JSON ; charset=UTF-8", "\xEF\xBB\xBF" + both + "\r\n", 200, both},
      {"/readings", "Application/X-NDJSON;charset=utf-8", "{\"n\":1}\r\n\r\n{\"n\":2}", 200, both},
      {"/readings", "application/jsonl", "", 200, "[]"},
      {"/readings", "application/json", "", 400, "the body is missing"},
      {"/readings", "application/json", R"([{"n":1},{"n":"x"}])", 400, R"("field":"[1].n")"},
      {"/readings", "application/x-ndjson", "{\"n\":1}\n\n{}", 400, R"("field":"line 3, n")"},
      {"/readings", "application/json", "[{\"n\":1},{" + std::string(32, ' ') + "}]", 413, "element [1]"},
      {"/readings", "text/csv", "n\n1", 415, "text/csv"},
      {"/strings", "application/json", R"(["a\n","b"])", 200, R"(["a\n","b"])"},
      {"/strings", "text/plain", "a\r\n\r\nb", 200, R"(["a","","b"])"},
      {"/elsewhere", "application/json", "[1,2,3]", 200, "[1,2,3]"},
      {"/late", "application/json", "[1,2]", 200, "[0,1,2]"},
      {"/form", "Application/X-WWW-Form-Urlencoded; charset=UTF-8", "a=x+y&b=&a=z", 200, "x y2"},
      {"/form", "application/json", "{}", 415, "multipart/form-data"},
      {"/form", "", std::string(33, 'a'), 413, "32 bytes"},
      {"/parts", "application/json", "{}", 415, "multipart/form-data"},
      {"/parts", "multipart/form-data", "--b--", 400, "boundary"},
  };
  for (const Case& each : cases) {
    const auto headers =
        each.type.empty() ? support::HeaderLines() : support::HeaderLines{"Content-Type: " + each.type};
    const support::Response response = web.post(each.target, each.body, headers);
    INFO(each.target, " ", each.body, " gave ", response.body);
    CHECK(response.status == each.status);
    CHECK(response.body_has(each.answer));
  }
  CHECK(web.post("/readings", both, {"Content-Encoding: br"}).status == 415);
}

TEST_CASE("the body limit applies to each element, not to their sum") {
  const support::TestServer web(body_routes(), {.max_body = 16, .max_collected = 16});
  std::string body = "[0";
  for (int n = 1; n < 30'000; ++n) body.append(",").append(std::to_string(n));
  body += ']';
  CHECK((web.post("/elsewhere", body).body == body));
}

TEST_CASE("unfinished elements count against the server's total, until their requests end") {
  const support::TestServer web(body_routes(), {.max_collected = 100});
  const std::string unfinished = std::string(60, ' ') + "{\"n\":1}";
  support::Client holder = web.send("POST", "/readings", {as_ndjson, endless_length}, unfinished);
  web.catch_up();
  CHECK(web.post("/readings", unfinished, {as_ndjson}).status == 503);
  holder.close();
  CHECK(support::eventually([&] { return web.post("/readings", unfinished, {as_ndjson}).status == 200; }));
}

TEST_CASE("an element is answered before the next is sent, and a bad one aborts the answer") {
  const support::CapturedLog log;
  const support::TestServer web(body_routes());
  support::Client client = web.send("POST", "/relay", {"Accept: application/x-ndjson", endless_length}, R"([{"n":1})");
  CHECK(client.read_head().status == 200);
  CHECK(client.read_some() == "{\"n\":1}\n");
  client.send(R"(,{"n":2})");
  CHECK(client.read_some() == "{\"n\":2}\n");
  client.send(",{}");
  CHECK(client.read_rest().empty());
  CHECK_FALSE(client.finished());
  CHECK(log.contains("[2].n"));
  CHECK(log.contains("a response was aborted status=400"));
}

TEST_CASE("raw bytes are echoed exactly, and the connection serves on") {
  const support::TestServer web(body_routes(), {.max_body = 16});
  std::string block;
  for (int i = 0; i < 30'000; ++i) block += static_cast<char>(i * 7);
  support::Client client = web.send("POST", "/echo", {"Content-Length: 300000"}, block);
  CHECK(client.read_head().header("content-type") == "application/octet-stream");
  for (int round = 1; round <= 10; ++round) {
    std::string echoed;
    for (std::string some = " "; echoed.size() < block.size() && !some.empty();) echoed += some = client.read_some();
    CHECK((echoed == block));
    if (round < 10) client.send(block);
  }
  CHECK(client.read_rest().empty());
  CHECK(client.request("POST", "/first", {}, "[1,2,3]").body == "[1]");
  CHECK(client.request("POST", "/first", {}, "[4]").body == "[4]");
}

TEST_CASE("an upload pauses while its consumer wants no more") {
  const support::CapturedLog log;
  RouterFunction routes = body_routes();
  routes.POST("/stuck", [](ServerRequest request) { return request.body_to_flux<int>().delay_elements(1h); });
  const support::TestServer web(routes, {.abandoned_timeout = 1ms, .shutdown_timeout = 1ms});
  constexpr std::size_t more_than_the_kernel_holds = 128;
  for (const std::string target : {"/stuck", "/echo", "/parts/echo"}) {
    CAPTURE(target);
    const bool in_part = target == "/parts/echo";
    support::Client client = web.connect(4096);
    client.send_request("POST", target, {in_part ? as_multipart : as_ndjson, endless_length},
                        in_part ? form_part("z", "") : "");
    CHECK(blocks_sent_until_paused(web, client, more_than_the_kernel_holds) < more_than_the_kernel_holds);
  }
}

TEST_CASE("parts are read in turn, later, on another thread, or not at all") {
  const support::CapturedLog log;
  const support::TestServer web(body_routes(), {.max_body = 1000, .body_timeout = 1h});
  const std::string small = form_part("a", "1") + form_part("f", "2", "; filename=\"../x.txt\"") + form_part("z", "");
  for (const char* target : {"/parts", "/parts/elsewhere", "/parts/kept"}) {
    CHECK(web.post(target, small + "--b--", {as_multipart}).body == R"(["a=1","f=2","z="])");
    CHECK(web.post(target, small, {as_multipart}).status == 400);
  }
  CHECK(web.post("/form", small + "--b--", {as_multipart}).body == "11x.txt2");

  const std::string large(200'000, 'x');
  CHECK(web.post("/parts/z", form_part("a", large) + form_part("z", "9") + "--b--", {as_multipart}).body ==
        R"(["z=9"])");
  CHECK(web.post("/parts", form_part("a", large) + "--b--", {as_multipart}).status == 413);
  const support::Response echoed =
      web.post("/parts/echo", form_part("a", large) + form_part("z", large) + small + "--b--", {as_multipart});
  CHECK(echoed.finished);
  CHECK((echoed.body == large));
}

TEST_CASE("parts that are kept unread past the body limit are refused rather than awaited for ever") {
  const support::TestServer web(body_routes(), {.max_body = 1000, .body_timeout = 200ms});
  const support::Response response =
      web.post("/parts/kept", form_part("a", std::string(2000, 'x')) + "--b--", {as_multipart});
  CHECK(response.status == 413);
  CHECK(response.body_has("kept unread"));
}

TEST_CASE("an upload is saved whole or not at all, and only inside its folder") {
  namespace fs = std::filesystem;
  const support::CapturedLog log;
  const support::ScratchFolder folder;
  const support::TestServer web(route().PUT("/", [&](ServerRequest request) {
    return save_file(request.body_to_flux<DataBuffer>(), folder / "", *request.query_param("name"));
  }));
  const auto files = [&] { return std::distance(fs::directory_iterator(folder / ""), {}); };
  const auto saved = [&] { return (std::ostringstream() << std::ifstream(folder / "a").rdbuf()).str(); };
  const std::string content = support::numbered_text(3'000'000);
  CHECK(web.request("PUT", "/?name=a", {}, content).body == "3000000");
  for (const std::string name : {"", "../a", ".a", "a%00"}) CHECK(web.request("PUT", "/?name=" + name).status == 400);

  support::Client leaving = web.send("PUT", "/?name=a", {endless_length}, "half");
  CHECK(support::eventually([&] { return files() == 2; }));
  leaving.close();
  CHECK(support::eventually([&] { return files() == 1; }));
  CHECK((saved() == content));
  CHECK(web.request("PUT", "/?name=a").body == "0");
  CHECK(saved().empty());
}

TEST_CASE("a client that leaves during a multipart upload leaves no file and no error in the log") {
  namespace fs = std::filesystem;
  const support::CapturedLog log;
  const support::ScratchFolder folder;
  const auto files = [&] { return std::distance(fs::directory_iterator(folder / ""), {}); };
  {
    const support::TestServer web(route().POST("/", [&](ServerRequest request) {
      return request.multipart()
          .flat_map([&](Part part) { return save_file(part.content(), folder / "", "a"); })
          .collect_list();
    }));
    support::Client leaving = web.send("POST", "/", {endless_length, "Content-Type: multipart/form-data; boundary=b"},
                                       "--b\r\nContent-Disposition: form-data; name=f\r\n\r\nhalf");
    CHECK(support::eventually([&] { return files() == 1; }));
    leaving.close();
    CHECK(support::eventually([&] { return files() == 0; }));
  }
  CHECK_FALSE(log.contains("unhandled"));
}

TEST_CASE("text tokens go out as Accept asks, with a split character whole") {
  const support::TestServer web(route().GET("/", [] { return flux::just("a\xF0", "\x9F\x99", "\x82\n"); }));
  CHECK(web.get("/").body == R"(["a","🙂\n"])");
  CHECK(web.get("/", {"Accept: application/json;q=0.5, Application/X-NDJSON"}).body == "\"a\"\n\"🙂\\n\"\n");
  CHECK(web.get("/", {"Accept: text/event-stream"}).body.starts_with("data: a\n\ndata: 🙂\ndata: \n\n"));
  CHECK(web.get("/", {"Accept: text/csv"}).status == 406);
}

TEST_CASE("any text survives the trip through a cookie, which is private by default") {
  const std::string text = "a b;Domain=x,\"é\"\r\n100%+";
  const support::TestServer web(
      route()
          .GET("/set", [text] { return ServerResponse::ok().cookie("c", text).build(); })
          .GET("/remove", [] { return ServerResponse::ok().remove_cookie("c", "/app").build(); })
          .GET("/get", [](ServerRequest request) { return request.cookie("c"); }));
  const std::string pair = "c=a%20b%3BDomain=x%2C%22%C3%A9%22%0D%0A100%25+";
  CHECK(web.get("/set").header("set-cookie") == pair + "; Path=/; HttpOnly; SameSite=Lax");
  CHECK(web.get("/get", {"Cookie: x=\"; C=1; c; cc=2", "cookie: y=1;" + pair + " ; c=later"}).body == text);
  CHECK(web.get("/get", {"Cookie: c = \"quoted\""}).body == "quoted");
  CHECK(web.get("/get").status == 404);
  CHECK(web.get("/remove").header("set-cookie") == "c=; Path=/app; Max-Age=0; HttpOnly; SameSite=Lax");
}

TEST_CASE("a cookie is made as browsers require, or refused") {
  CHECK(http::format_cookie({"a", "1", 1h, "/p", "x.example", false, false, SameSite::none}) ==
        "a=1; Path=/p; Domain=x.example; Max-Age=3600; Secure; SameSite=None");
  CHECK(http::format_cookie({.name = "__Host-a", .same_site = SameSite::strict}) ==
        "__Host-a=; Path=/; Secure; HttpOnly; SameSite=Strict");
  const ResponseCookie refused[] = {{.name = "a=b"},
                                    {.name = "a", .value = std::string(4096, 'x')},
                                    {.name = "a", .path = "/; Secure"},
                                    {.name = "a", .domain = "x; Path=/"},
                                    {.name = "__Host-a", .path = "/p"}};
  for (const ResponseCookie& cookie : refused) CHECK_THROWS_AS(http::format_cookie(cookie), std::invalid_argument);
}
