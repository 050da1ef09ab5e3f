// A connection's input: the parser against a strict reading of RFC 9112, and a live connection against the parser.
#include <fuzz/oracle.hpp>

#include <sluice/http/http1/request_parser.hpp>
#include <sluice/web.hpp>
#include <sluice/web/detail/server_loop.hpp>

#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>

namespace fuzz::requests {
namespace {

using namespace sluice;
using http::ParseStep;

const Limits small_limits{.max_target = 64, .max_head = 256, .max_body = 128, .max_form_fields = 4};

struct Request {
  http::RequestHead head;
  std::string body;
  /// Where it ends in the input; 0 if it is unfinished.
  std::size_t end = 0;
};

struct Reading {
  std::vector<Request> requests;
  bool refused = false;
};

Reading parse(const Pieces& pieces) {
  http::RequestParser parser(small_limits);
  Reading reading;
  std::size_t offered = 0;
  for (const std::vector<char>& piece : pieces) {
    offered += piece.size();
    std::string_view rest = view(piece);
    for (ParseStep step{}; (step = parser.next(rest)) != ParseStep::need_more;) {
      if (step == ParseStep::refused) return {std::move(reading.requests), true};
      if (step == ParseStep::head) reading.requests.push_back({parser.head()});
      Request& request = reading.requests.back();
      if (step == ParseStep::body) request.body += parser.body();
      if (step != ParseStep::end && request.head.body_size != 0) continue;
      request.end = offered - rest.size();
      parser.reset();
    }
    require(rest.empty(), "the parser asks for more only when its input is used up");
  }
  return reading;
}

std::string describe(const Reading& reading) {
  std::string text;
  for (const Request& request : reading.requests) {
    text += counted(request.head.bytes) + counted(request.body) + std::to_string(request.end);
  }
  return text + (reading.refused ? " refused" : "");
}

std::string_view take(std::string_view& wire, std::size_t size) {
  require(size <= wire.size(), "a message is as long as it says");
  wire.remove_prefix(size);
  return {wire.data() - size, size};
}

std::string_view take_line(std::string_view& wire) {
  const std::string_view line = take(wire, wire.find_first_of("\r\n"));
  require(take(wire, 2) == "\r\n", "a line ends with CRLF");
  return line;
}

HeaderView take_fields(std::string_view& wire) {
  const char* start = wire.data();
  for (std::string_view line; !(line = take_line(wire)).empty();) {
    require(line.contains(':') && http::is_token(line.substr(0, line.find(':'))),
            "a field is a token, a colon and a value");
    require(std::none_of(line.begin(), line.end(), http::is_control), "a field has no control character");
  }
  return HeaderView({start, wire.data() - 2});
}

std::size_t number(std::string_view digits, int base) {
  std::size_t value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  require(error == std::errc() && end == digits.data() + digits.size(), "a size is only digits");
  return value;
}

std::string take_body(std::string_view& wire, HeaderView fields) {
  require(fields.all("content-length").size() + fields.all("transfer-encoding").size() <= 1, "a body has one framing");
  if (!fields.contains("transfer-encoding")) {
    return std::string(take(wire, number(fields.find("content-length").value_or("0"), 10)));
  }
  for (std::string body;; require(take_line(wire).empty(), "a chunk ends with CRLF")) {
    const std::string_view line = take_line(wire);
    const std::size_t size = number(http::trim(line.substr(0, line.find(';'))), 16);
    body += take(wire, size);
    if (size > 0) continue;
    take_fields(wire);
    return body;
  }
}

/// A proxy in front that keeps strictly to the standard must find the same requests.
void check_framing(std::string_view input, const Reading& reading) {
  std::string_view wire = input;
  for (const Request& request : reading.requests) {
    if (request.end == 0) return;
    take(wire, wire.find_first_not_of("\r\n"));
    take_line(wire);
    const HeaderView fields = take_fields(wire);
    require_equal(request.head.headers().lines(), fields.lines(), "a request has the fields that were sent");
    require_equal(request.body, take_body(wire, fields), "a request has the body that was sent");
    require(request.end == input.size() - wire.size(), "a request ends where the standard says");
  }
}

RouterFunction routes() {
  return route()
      .GET("/a", [](const ServerRequest& request) { return std::string(request.query()); })
      .PUT("/a", [] { return "the body is not read"; })
      .GET("/items/{id}", [](Path<"id", int> id, Query<"n", std::vector<int>>, Cookie<"c", bool>) { return *id; })
      .POST("/echo", [](const ServerRequest& request) { return request.body_to_mono<std::string>(); })
      .POST("/numbers", [](const ServerRequest& request) { return request.body_to_flux<int>().count(); })
      .POST("/parts", [](const ServerRequest& request) {
        return request.multipart().concat_map([](const Part& part) { return part.text(); }).count();
      });
}

/// All that a server sends to a client that sends `input` and then closes its side.
std::string converse(std::string_view input) {
  static detail::ServerLoop server(routes(), small_limits, std::nullopt, std::make_shared<detail::ServerCounts>());
  int ends[2];
  require(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0, "there is a socket to test with");
  const io::Descriptor client(ends[0]);
  send(client.get(), input.data(), input.size(), MSG_NOSIGNAL);
  shutdown(client.get(), SHUT_WR);
  server.adopt(io::Descriptor(ends[1]), {});
  std::string output;
  char buffer[4096];
  // libFuzzer's watchdog is a signal, which interrupts reads.
  for (ssize_t size = 0; (size = TEMP_FAILURE_RETRY(read(client.get(), buffer, sizeof buffer))) > 0;) {
    output.append(buffer, size);
  }
  return output;
}

void check_answer(const Request& request, std::size_t status, std::string_view body) {
  const http::RequestHead& head = request.head;
  if (head.method == HttpMethod::GET && head[head.path] == "/a") {
    require_equal(body, head[head.query], "responses come in the order of their requests");
  } else if (head.method == HttpMethod::POST && head[head.path] == "/echo" && status == 200) {
    require(request.end != 0, "an unfinished body is not taken for a whole one");
    require_equal(body, request.body, "a handler gets the body that was sent");
  }
}

void check_responses(std::string_view wire, const Reading& reading) {
  std::size_t answered = 0;
  for (bool closed = false; !closed;) {
    if (wire.empty()) return require(answered == reading.requests.size(), "each request is answered");
    const std::size_t status = number(take_line(wire).substr(9, 3), 10);
    const HeaderView fields = take_fields(wire);
    if (status == 100) continue;
    require(status < 500 || status == 501 || status == 505, "no input makes the server fail");
    const Request* request = answered < reading.requests.size() ? &reading.requests[answered++] : nullptr;
    closed = fields.find("connection") == "close";
    require(request != nullptr || (reading.refused && closed && status >= 400), "only a refusal has no request");
    if (request != nullptr && request->head.method == HttpMethod::HEAD) continue;
    const std::string body = take_body(wire, fields);
    if (status >= 400)
      require(json::parse<json::Value>(body).value()["status"] == status, "an error is problem details");
    if (request != nullptr) check_answer(*request, status, body);
  }
  require(wire.empty(), "nothing follows a response that closes the connection");
}

/// The answer to a client that opens with HTTP/2's preface.
void check_frames(std::string_view wire) {
  constexpr char settings_type = 4;
  for (bool is_first = true; !wire.empty(); is_first = false) {
    const std::string_view head = take(wire, 9);
    require(!is_first || head[3] == settings_type, "a server's first frame is SETTINGS");
    std::size_t size = 0;
    for (const unsigned char byte : head.substr(0, 3)) size = size << 8 | byte;
    take(wire, size);
  }
}

const Target target("requests", [](std::string_view input) {
  if (input.starts_with("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n")) return check_frames(converse(input));
  const Reading reading = parse(whole(input));
  require_equal(describe(parse(scattered(input))), describe(reading), "splitting the input changes no request");
  check_framing(input, reading);
  if (!reading.requests.empty() || reading.refused) check_responses(converse(input), reading);
});

}  // namespace
}  // namespace fuzz::requests
