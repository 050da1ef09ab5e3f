#include <sluice/http/gzip.hpp>
#include <sluice/web.hpp>
#include <support/captured_log.hpp>
#include <support/scratch_folder.hpp>
#include <support/test_server.hpp>

#include <doctest/doctest.h>
#include <zlib.h>

#include <algorithm>
#include <atomic>
#include <random>

using namespace sluice;

namespace {

const std::string takes_gzip = "Accept-Encoding: gzip";

struct Inflated {
  std::string text;
  bool finished;
};

/// As much as can be read from the start of a gzip stream.
Inflated gunzip(std::string compressed) {
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(compressed.data()),
                  .avail_in = static_cast<uInt>(compressed.size())};
  REQUIRE(inflateInit2(&stream, MAX_WBITS + 16) == Z_OK);
  std::string text;
  int status = Z_OK;
  while (status == Z_OK) {
    char piece[16384];
    stream.next_out = reinterpret_cast<Bytef*>(piece);
    stream.avail_out = sizeof piece;
    status = inflate(&stream, Z_NO_FLUSH);
    text.append(piece, sizeof piece - stream.avail_out);
  }
  inflateEnd(&stream);
  return {text, status == Z_STREAM_END && stream.avail_in == 0};
}

bool is_gzip_of(const support::Response& response, const std::string& text) {
  const Inflated inflated = gunzip(response.body);
  return response.finished && response.header("content-encoding") == "gzip" && inflated.finished &&
         inflated.text == text;
}

/// `/text` answers with `size` bytes, and with the header that `name` and `value` give.
RouterFunction gzip_routes() {
  return route()
      .filter(gzip())
      .GET("/text",
           [](ServerRequest request) {
             return ServerResponse::ok()
                 .header(request.query_param("name").value_or("ETag"), request.query_param("value").value_or("\"1\""))
                 .body(support::numbered_text(request.query_param<std::size_t>("size").value_or(2000)));
           })
      .POST("/relay", [](ServerRequest request) { return request.body_to_flux<int>(); });
}

}  // namespace

TEST_CASE("Accept-Encoding is read with its qualities") {
  for (const char* yes : {"gzip", "br, GZip ; Q=0.5", "*", "x-gzip", "gzip;q=0.1, *;q=0", "identity;q=0.5, *"}) {
    CHECK_MESSAGE(http::prefers_gzip(yes), std::string(yes));
  }
  for (const char* no : {"", "br", "gzip;q=0", "*, gzip;q=0.0", "*;q=0", "gzip;q=0.5, identity", "gzipped"}) {
    CHECK_FALSE_MESSAGE(http::prefers_gzip(no), std::string(no));
  }
  CHECK_THROWS_AS(gzip({.level = 10}), std::invalid_argument);
}

TEST_CASE("text of any size is compressed for a client that takes gzip, and HEAD agrees") {
  const support::TestServer web(gzip_routes());
  support::Client client = web.connect();
  for (const std::size_t size : {1024, 65'536, 65'537, 1'000'000}) {
    CAPTURE(size);
    const std::string target = "/text?size=" + std::to_string(size);
    const support::Response packed = client.request("GET", target, {takes_gzip});
    CHECK(is_gzip_of(packed, support::numbered_text(size)));
    CHECK(packed.body.size() < size / 4);
    CHECK(packed.header("etag") == "W/\"1\"");
    const support::Response head = client.request("HEAD", target, {takes_gzip});
    for (const char* name : {"content-type", "content-encoding", "content-length", "etag", "vary"}) {
      CHECK(head.header(name) == packed.header(name));
    }
    const support::Response plain = client.request("GET", target);
    CHECK(plain.body.size() == size);
    CHECK(plain.header("etag") == "\"1\"");
    CHECK(plain.header("vary") == "Accept-Encoding");
  }
}

TEST_CASE("small, binary, encoded and untouchable bodies and event streams are left alone") {
  const support::TestServer web(gzip_routes());
  for (const std::string query :
       {"size=1023", "name=Content-Type&value=image/png", "name=Content-Encoding&value=br",
        "name=Content-Type&value=text/event-stream", "name=Cache-Control&value=no-transform"}) {
    CAPTURE(query);
    const support::Response response = web.get("/text?" + query, {takes_gzip});
    CHECK(response.body_has("91    "));
    CHECK(response.header("content-encoding") != "gzip");
    CHECK_FALSE(response.has_header("vary"));
  }
  CHECK(
      is_gzip_of(web.get("/text?name=Content-Type&value=Image/SVG%2Bxml", {takes_gzip}), support::numbered_text(2000)));
}

TEST_CASE("a compressed stream holds no element back, and a failed one stays unfinished") {
  const support::CapturedLog log;
  const support::TestServer web(gzip_routes());
  for (const std::string last : {"3]", "x]"}) {
    support::Client client = web.send("POST", "/relay", {takes_gzip, "Content-Length: 7"}, "[1,");
    CHECK(client.read_head().header("vary") == "Accept, Accept-Encoding");
    std::string received = client.read_some();
    CHECK(gunzip(received).text == "[1");
    client.send("2,");
    CHECK(gunzip(received += client.read_some()).text == "[1,2");
    client.send(last);
    const Inflated all = gunzip(received + client.read_rest());
    CHECK(all.text == (last == "3]" ? "[1,2,3]" : "[1,2"));
    CHECK(all.finished == (last == "3]"));
    CHECK(client.finished() == all.finished);
  }
}

TEST_CASE("a compressed stream pauses for a client that does not read, and is cancelled when it leaves") {
  std::atomic<int> produced = 0;
  std::atomic<bool> cancelled = false;
  std::string noise(100'000, ' ');
  std::generate(noise.begin(), noise.end(), std::minstd_rand(1));
  constexpr int more_than_the_kernel_holds = 500;
  const support::TestServer web(route().filter(gzip({.level = 1})).GET("/", [&] {
    return ServerResponse::ok()
        .content_type(media::text)
        .body(flux::range(0, more_than_the_kernel_holds).map([&](int) { return ++produced, noise; }).do_on_cancel([&] {
          cancelled = true;
        }));
  }));
  support::Client client = web.connect(4096);
  client.send_request("GET", "/", {takes_gzip});
  CHECK(client.read_head().header("content-encoding") == "gzip");
  for (int before = -1; before != produced;) {
    before = produced;
    for (int turns = 0; turns < 10; ++turns) web.catch_up();
  }
  CHECK(produced < more_than_the_kernel_holds);
  client.close();
  CHECK(support::eventually([&] { return cancelled.load(); }));
}

TEST_CASE("a file is compressed and revalidated, but a range of it is not compressed") {
  const support::ScratchFolder folder;
  const std::string text = support::numbered_text(500'000);
  folder.write("a.js", text);
  const support::TestServer web(static_files(folder / "").filter(gzip()));
  const support::Response packed = web.get("/a.js", {takes_gzip});
  CHECK(is_gzip_of(packed, text));
  CHECK_FALSE(packed.has_header("accept-ranges"));
  CHECK(packed.header("etag") == "W/" + web.get("/a.js").header("etag"));

  const support::Response unchanged = web.get("/a.js", {takes_gzip, "If-None-Match: " + packed.header("etag")});
  CHECK(unchanged.status == 304);
  CHECK(unchanged.header("etag") == packed.header("etag"));
  CHECK(unchanged.header("vary") == "Accept-Encoding");
  CHECK((web.get("/a.js", {takes_gzip, "Range: bytes=1-"}).body == text.substr(1)));
}
