#include <sluice/web.hpp>
#include <support/captured_log.hpp>
#include <support/scratch_folder.hpp>
#include <support/test_server.hpp>

#include <doctest/doctest.h>
#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>

using namespace sluice;
using namespace std::chrono_literals;

namespace {

namespace fs = std::filesystem;

/// Serves `public/` of a scratch folder under `/s`.
struct StaticSite {
  explicit StaticSite(const Limits& limits = {}) : web(routes(), limits) {}

  RouterFunction routes() const {
    folder.write("public/digits.txt", "0123456789");
    return route()
        .nest("/s", static_files(folder / "public"))
        .GET("/download", [root = folder / "public"](ServerRequest request) {
          return send_file(request, root, *request.query_param("name"), {.download_name = "é \"x\".txt"});
        });
  }

  /// A download, larger than the kernel's buffers, of which the client has read only the head.
  support::Client stalled_download() const {
    folder.write("public/huge.bin", "");
    fs::resize_file(folder / "public/huge.bin", huge_size);
    support::Client client = web.connect(64 * 1024);
    client.send_request("GET", "/s/huge.bin");
    REQUIRE(client.read_head().status == 200);
    return client;
  }

  bool has_huge_file_open() const {
    std::error_code closed_meanwhile;
    return std::any_of(fs::directory_iterator("/proc/self/fd"), fs::directory_iterator(), [&](const auto& entry) {
      return fs::read_symlink(entry, closed_meanwhile).filename() == "huge.bin";
    });
  }

  static constexpr std::size_t huge_size = std::size_t{64} * 1024 * 1024;
  support::ScratchFolder folder;
  support::TestServer web;
};

}  // namespace

TEST_CASE("where there is no such file, another route's 405 or 406 stands") {
  const support::ScratchFolder folder;
  folder.write("public/login", "the form");
  folder.write("public/summary", "the page");
  const auto answer = [] { return "the route"; };
  RouterFunction routes = route().add(static_files(folder / "public"));
  for (const char* path : {"/login", "/logout", "/api/{id}"}) routes.POST(path, answer);
  for (const char* path : {"/summary", "/report"}) routes.GET(path, answer).produces("text/csv");
  const support::TestServer web(routes.PUT("/{name}", answer).GET("/beta", predicates::header("X-Beta"), answer));

  CHECK(web.get("/logout").status == 405);
  CHECK(web.get("/api/7").header("allow") == "POST, OPTIONS");
  CHECK(web.get("/report", {"Accept: text/html"}).status == 406);
  CHECK(web.get("/report", {"Accept: text/csv"}).body == "the route");
  CHECK(web.get("/login").body == "the form");
  CHECK(web.get("/summary", {"Accept: text/html"}).body == "the page");
  CHECK(web.get("/not-uploaded-yet").status == 404);
  CHECK(web.get("/beta").status == 404);
}

TEST_CASE("a file is served with the type of its extension, and a folder as its index") {
  const StaticSite site;
  const std::pair<std::string, std::string> types[] = {{"a.CSS", "text/css; charset=utf-8"},
                                                       {"d/a.min.js", "text/javascript; charset=utf-8"},
                                                       {"x.png/html", "application/octet-stream"}};
  for (const auto& [name, type] : types) {
    site.folder.write("public/" + name, name);
    const support::Response response = site.web.get("/s/" + name);
    CHECK(response.body == name);
    CHECK(response.header("content-type") == type);
    CHECK(response.header("cache-control") == "no-cache");
  }
  site.folder.write("public/index.html", "");
  site.folder.write("public/é +/index.html", "inner");
  CHECK(site.web.get("/s/").header("content-type") == "text/html; charset=utf-8");
  CHECK(site.web.get("/s/%C3%A9%20+/").body == "inner");
  CHECK(site.web.get("/s").header("location") == "./s/");
  CHECK(site.web.get("//s/%C3%A9%20+?q=1").header("location") == "./%C3%A9%20+/?q=1");
  CHECK(site.web.get("/s/d/").status == 404);
  CHECK(site.web.post("/s/digits.txt", "").status == 405);
  CHECK(site.web.get("/download?name=digits.txt").header("content-disposition") ==
        "attachment; filename*=UTF-8''%C3%A9%20%22x%22.txt");
  CHECK_THROWS_WITH_AS(static_files(site.folder / "none"), doctest::Contains("not a folder"), std::invalid_argument);
}

TEST_CASE("nothing outside the root, hidden or special is served") {
  const StaticSite site;
  for (const char* name : {"secret", "public2/secret", "public/.env", "public/.git/config"})
    site.folder.write(name, "x");
  const std::pair<std::string, std::string> links[] = {
      {"out", "../secret"}, {"up", ".."},     {"beside", "../public2"}, {"absolute", site.folder / "secret"},
      {"env", ".env"},      {"loop", "loop"}, {"inside", "digits.txt"}, {".hidden", "digits.txt"}};
  for (const auto& [name, target] : links) fs::create_symlink(target, site.folder / ("public/" + name));
  REQUIRE(mkfifo((site.folder / "public/pipe").c_str(), 0600) == 0);

  const std::string refused[] = {"../secret",
                                 "%2e%2e/secret",
                                 "..%2fsecret",
                                 "..%5csecret",
                                 "digits.txt%00.png",
                                 ".env",
                                 "%2eenv",
                                 ".git/config",
                                 "out",
                                 "up/secret",
                                 "beside/secret",
                                 "absolute",
                                 "env",
                                 "loop",
                                 ".hidden",
                                 "pipe",
                                 "digits.txt/x",
                                 "missing",
                                 site.folder / "secret",
                                 std::string(5000, 'a')};
  for (const std::string& name : refused) {
    CAPTURE(name);
    CHECK(site.web.get("/s/" + name).status == 404);
    CHECK(site.web.get("/download?name=" + name).status == 404);
  }
  CHECK(site.web.get("/s/inside").body == "0123456789");
}

TEST_CASE("conditions and ranges choose the status and the bytes") {
  const StaticSite site;
  const timespec times[] = {{784111777, 5}, {784111777, 5}};
  REQUIRE(utimensat(AT_FDCWD, (site.folder / "public/digits.txt").c_str(), times, 0) == 0);
  const std::string tag = site.web.get("/s/digits.txt").header("etag");
  const std::string date = "Sun, 06 Nov 1994 08:49:37 GMT";
  const std::string earlier = "Sun, 06 Nov 1994 08:49:36 GMT";
  CHECK(site.web.get("/s/digits.txt").header("last-modified") == date);
  struct Case {
    support::HeaderLines headers;
    int status;
    std::string range, body;
  };
  const Case cases[] = {
      {{"If-None-Match: \"a,b\", W/" + tag}, 304},
      {{"If-None-Match: *", "Range: bytes=0-1"}, 304},
      {{"If-None-Match: \"other\"", "If-Modified-Since: " + date}, 200},
      {{"If-Modified-Since: " + date}, 304},
      {{"If-Modified-Since: Sunday, 06-Nov-94 08:49:37 GMT"}, 304},
      {{"If-Modified-Since: Sun Nov  6 08:49:37 1994"}, 304},
      {{"If-Modified-Since: " + earlier}, 200},
      {{"If-Modified-Since: yesterday"}, 200},
      {{"If-Match: " + tag}, 200},
      {{"If-Match: W/" + tag}, 412},
      {{"If-Unmodified-Since: " + earlier}, 412},
      {{"Range: bytes=2-4"}, 206, "bytes 2-4/10", "234"},
      {{"Range: Bytes = 8-"}, 206, "bytes 8-9/10", "89"},
      {{"Range: bytes=-3"}, 206, "bytes 7-9/10", "789"},
      {{"Range: bytes=-30"}, 206, "bytes 0-9/10", "0123456789"},
      {{"Range: bytes=9-99999999999999999999999"}, 206, "bytes 9-9/10", "9"},
      {{"Range: bytes=10-"}, 416, "bytes */10"},
      {{"Range: bytes=-0"}, 416, "bytes */10"},
      {{"Range: bytes=4-2"}, 200},
      {{"Range: bytes=0-1,4-5"}, 200},
      {{"Range: bytes=-"}, 200},
      {{"Range: lines=0-1"}, 200},
      {{"Range: bytes=0-0", "If-Range: " + tag}, 206, "bytes 0-0/10", "0"},
      {{"Range: bytes=0-0", "If-Range: " + date}, 206, "bytes 0-0/10", "0"},
      {{"Range: bytes=0-0", "If-Range: W/" + tag}, 200},
      {{"Range: bytes=0-0", "If-Range: " + earlier}, 200},
  };
  for (const Case& each : cases) {
    INFO(each.headers.front(), " / ", each.headers.back());
    const support::Response response = site.web.get("/s/digits.txt", each.headers);
    CHECK(response.status == each.status);
    CHECK(response.header("content-range") == each.range);
    if (each.status >= 400) continue;
    CHECK(response.body == (each.status == 200 ? "0123456789" : each.body));
    CHECK(response.header("etag") == tag);
  }
  site.folder.write("public/digits.txt", "9876543210");
  CHECK(site.web.get("/s/digits.txt", {"If-None-Match: " + tag}).body == "9876543210");
}

TEST_CASE("a large file arrives exactly, whole or in part, between other responses on one connection") {
  const StaticSite site;
  const std::string content = support::numbered_text(12'000'001);
  site.folder.write("public/large.bin", content);
  support::Client client = site.web.connect(64 * 1024);
  client.send_request("GET", "/s/large.bin");
  client.send_request("HEAD", "/s/large.bin");
  client.send_request("GET", "/s/large.bin", {"Range: bytes=70001-1070000"});
  client.send_request("GET", "/s/digits.txt");
  const support::Response whole = client.read_response();
  CHECK(whole.header("content-length") == "12000001");
  CHECK((whole.body == content));
  CHECK(client.read_response().header("content-length") == "12000001");
  CHECK((client.read_response().body == content.substr(70'001, 1'000'000)));
  CHECK(client.read_response().body == "0123456789");
}

TEST_CASE("a file that shrinks while it is being sent is aborted") {
  const support::CapturedLog log;
  const StaticSite site;
  support::Client client = site.stalled_download();
  fs::resize_file(site.folder / "public/huge.bin", 10);
  CHECK(client.read_rest().size() < StaticSite::huge_size);
  CHECK_FALSE(client.finished());
  CHECK(log.contains("huge.bin shrank"));
}

TEST_CASE("a download ends, and its file is closed, when the client leaves or stops reading") {
  const StaticSite patient;
  support::Client leaving = patient.stalled_download();
  CHECK(patient.has_huge_file_open());
  leaving.close();
  CHECK(support::eventually([&] { return !patient.has_huge_file_open(); }));

  const StaticSite impatient({.write_timeout = 200ms});
  support::Client stalled = impatient.stalled_download();
  CHECK(support::eventually([&] { return !impatient.has_huge_file_open(); }));
  stalled.read_rest();
  CHECK_FALSE(stalled.finished());
}

TEST_CASE("a stopping server lets a download finish, but not past its deadline") {
  const StaticSite patient({.shutdown_timeout = 1h});
  support::Client reading = patient.stalled_download();
  const std::jthread stopping([&] { patient.web.server.stop(); });
  CHECK(reading.read_rest().size() == StaticSite::huge_size);
  reading.close();

  const StaticSite impatient({.shutdown_timeout = 10ms});
  support::Client stalled = impatient.stalled_download();
  impatient.web.server.stop();
  stalled.read_rest();
  CHECK_FALSE(stalled.finished());
}
