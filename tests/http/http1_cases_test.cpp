#include <doctest/doctest.h>
#include <sluice/json.hpp>
#include <support/test_server.hpp>

#include <llhttp.h>

#include <algorithm>
#include <fstream>

using namespace sluice;

namespace {

/// A line of data/http1-cases.jsonl.
struct WireCase {
  std::string id;
  std::string request;
  /// The statuses allowed for the one response, or for each of several.
  std::optional<std::vector<int>> status;
  std::optional<std::vector<std::vector<int>>> statuses;
  /// Unset if the server may do either.
  std::optional<bool> closes;
  /// Compared only with a 200.
  std::optional<std::string> body;
};

std::string to_latin1(std::string_view utf8) {
  std::string bytes;
  for (std::size_t at = 0; at < utf8.size(); ++at) {
    const auto lead = static_cast<unsigned char>(utf8[at]);
    bytes += static_cast<char>(lead < 0x80 ? lead : (lead << 6) | (utf8[++at] & 0x3f));
  }
  return bytes;
}

/// Valid requests that older versions of llhttp refuse.
bool is_beyond_this_llhttp(std::string_view id) {
  constexpr int version = LLHTTP_VERSION_MAJOR * 100 + LLHTTP_VERSION_MINOR;
  return (id == "chunk-extensions-two" && version < 900) || (id == "length-trailing-tab" && version < 903);
}

std::vector<WireCase> table_of_cases() {
  std::ifstream file(SLUICE_TESTS_DIR "/http/data/http1-cases.jsonl");
  std::vector<WireCase> cases;
  for (std::string line; std::getline(file, line);) {
    WireCase& entry = cases.emplace_back(json::parse<WireCase>(line).value());
    entry.request = to_latin1(entry.request);
    if (is_beyond_this_llhttp(entry.id)) entry = {entry.id, entry.request, std::vector{400}, {}, true};
  }
  return cases;
}

std::vector<WireCase> further_cases() {
  const std::string get = "GET /plaintext HTTP/1.1\r\nHost: a\r\n";
  const std::string post = "POST /echo HTTP/1.1\r\nHost: a\r\n";
  const std::string chunked = post + "Transfer-Encoding: chunked\r\n\r\n";
  const std::string hidden = get + "\r\n";
  const auto refused = [](const char* id, std::string request, std::vector<int> status = {400}) {
    return WireCase{id, std::move(request), std::move(status), {}, true};
  };
  const auto served = [](const char* id, std::string request, const char* body, std::optional<bool> closes = false) {
    return WireCase{id, std::move(request), std::vector{200}, {}, closes, body};
  };
  const auto either = [](const char* id, std::string request) {
    return WireCase{id, std::move(request), std::vector{200, 400}, {}, {}, "hi"};
  };
  return {
      refused("user in target", "GET http://me@a/plaintext HTTP/1.1\r\nHost: a\r\n\r\n"),
      refused("other scheme", "GET ftp://a/plaintext HTTP/1.1\r\nHost: a\r\n\r\n"),
      refused("fragment after query", "GET /plaintext?a#b HTTP/1.1\r\nHost: a\r\n\r\n"),
      refused("LF ends request line", "GET /plaintext HTTP/1.1\nHost: a\r\n\r\n"),
      refused("LF ends head", get + "\n"),
      refused("folded with a tab", get + "A: b\r\n\tc\r\n\r\n"),
      refused("folded empty length", post + "Content-Length:\r\n 2\r\n\r\nhi"),
      refused("folded coding", post + "Transfer-Encoding:\r\n chunked\r\n\r\n0\r\n\r\n"),
      refused("host with a bad port", "GET /plaintext HTTP/1.1\r\nHost: a:b\r\n\r\n"),
      refused("coding twice", post + "Transfer-Encoding: chunked\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n"),
      refused("coding identity", post + "Transfer-Encoding: identity\r\nContent-Length: 2\r\n\r\nhi"),
      refused("chunked then length", post + "Transfer-Encoding: chunked\r\nContent-Length: 5\r\n\r\n0\r\n\r\n"),
      refused("length in hexadecimal", post + "Content-Length: 0x2\r\n\r\nhi"),
      refused("length with a gap", post + "Content-Length: 1 2\r\n\r\nhi"),
      refused("LF ends chunk size", chunked + "2\nhi\r\n0\r\n\r\n"),
      refused("LF in chunk extension", chunked + "2;a\nhi\r\n0\r\n\r\n"),
      refused("LF in quoted extension", chunked + "2;a=\"\n\"\r\nhi\r\n0\r\n\r\n"),
      refused("LF ends chunk", chunked + "2\r\nhi\n0\r\n\r\n"),
      refused("LF ends chunked body", chunked + "2\r\nhi\r\n0\r\n\n" + hidden),
      refused("LF ends trailer", chunked + "2\r\nhi\r\n0\r\nA: b\n\r\n" + hidden),
      refused("LF ends trailers", chunked + "2\r\nhi\r\n0\r\nA: b\r\n\n" + hidden),
      refused("folded trailer", chunked + "0\r\nA: b\r\n c\r\n\r\n" + hidden),
      refused("trailer with no name", chunked + "0\r\n: b\r\n\r\n" + hidden),
      refused("negative chunk", chunked + "-2\r\nhi\r\n0\r\n\r\n"),
      refused("tunnel", "CONNECT a:80 HTTP/1.1\r\nHost: a\r\n\r\n", {400, 501}),
      refused(
          "tunnel with a body",
          "CONNECT /echo HTTP/1.1\r\nHost: a\r\nContent-Length: " + std::to_string(hidden.size()) + "\r\n\r\n" + hidden,
          {400, 501}),
      refused("TLS greeting", std::string("\x16\x03\x01\x02\x00\x01", 6)),
      served("browser query", "GET /plaintext?a=[]{}|^\"<>\\`&b=% HTTP/1.1\r\nHost: a\r\n\r\n", "Hello, World!"),
      served("close then a tab", get + "Connection: close\t\r\n\r\n", "Hello, World!", true),
      served("proxy close", get + "Proxy-Connection: close\r\n\r\n", "Hello, World!"),
      served("close in a trailer", chunked + "2\r\nhi\r\n0\r\nConnection: close\r\n\r\n", "hi"),
      served("bytes after close", get + "Connection: close\r\n\r\n" + hidden, "Hello, World!", true),
      served("upgrade", get + "Connection: Upgrade\r\nUpgrade: websocket\r\n\r\n", "Hello, World!"),
      served("upgrade with chunks",
             post + "Connection: Upgrade\r\nUpgrade: x\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nhi\r\n0\r\n\r\n",
             "hi"),
      either("length in a trailer", chunked + "2\r\nhi\r\n0\r\nContent-Length: 5\r\n\r\n"),
      either("chunked then a tab", post + "Transfer-Encoding: chunked\t\r\n\r\n2\r\nhi\r\n0\r\n\r\n"),
  };
}

class CaseRunner {
 public:
  void run(const std::vector<WireCase>& cases) {
    for (const WireCase& entry : cases) {
      for (const bool byte_by_byte : {false, true}) {
        INFO(entry.id, ", byte by byte: ", byte_by_byte);
        support::Client client = web_.connect();
        byte_by_byte ? send_each_byte(client, entry.request) : void(client.send(entry.request));
        check_answers(client, entry);
      }
    }
  }

 private:
  /// The server has one loop, so by the time it answers on another connection it has read the byte.
  void send_each_byte(support::Client& client, std::string_view request) {
    for (const char byte : request) {
      if (!client.send({&byte, 1})) return;
      pacer_.request("OPTIONS", "*");
    }
  }

  static void check_answers(support::Client& client, const WireCase& entry) {
    bool said_close = false;
    for (const std::vector<int>& allowed :
         entry.statuses ? *entry.statuses : std::vector<std::vector<int>>{*entry.status}) {
      const support::Response response = client.read_response();
      CHECK_MESSAGE(std::count(allowed.begin(), allowed.end(), response.status) == 1, response.status, response.body);
      CHECK(response.finished);
      if (response.status == 200 && entry.body) CHECK(response.body == *entry.body);
      said_close = response.header("connection") == "close";
    }
    if (entry.closes) CHECK(said_close == *entry.closes);
    if (said_close) {
      CHECK(client.read_until_closed().empty());
    } else {
      // Any stray response would come before this one.
      CHECK(client.request("GET", "/last").body == "last");
    }
  }

  const support::TestServer web_{
      route()
          .GET("/plaintext", [] { return "Hello, World!"; })
          .GET("/last", [] { return "last"; })
          .POST("/echo", [](const ServerRequest& request) { return request.body_to_mono<std::string>(); })};
  support::Client pacer_ = web_.connect();
};

}  // namespace

TEST_CASE("the table of RFC 9110 and 9112 cases passes, sent whole and byte by byte") {
  const std::vector<WireCase> cases = table_of_cases();
  CHECK(cases.size() == 75);
  CaseRunner().run(cases);
}

TEST_CASE("so do further faults of the same kinds") { CaseRunner().run(further_cases()); }
