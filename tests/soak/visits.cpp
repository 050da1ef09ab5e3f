#include <soak/visits.hpp>

#include <soak/content.hpp>
#include <support/eventually.hpp>

namespace soak {
namespace {

using support::Client;

/// Mostly small, and now and then larger than any of the server's buffers.
std::size_t some_size(Dice& dice) { return 1 + dice() % (dice() % 16 == 0 ? largest_content : 2000); }

void pause(Dice& dice, int longest_ms) { std::this_thread::sleep_for(std::chrono::milliseconds(dice() % longest_ms)); }

struct Call {
  void send(Client& client) const { client.send_request(body.empty() ? "GET" : "POST", target, headers, body); }

  void check(const Site& site, Client& client) const {
    const support::Response response = client.read_response();
    site.compare(response.body, answer);
    expect(response.finished && response.status / 100 == 2, "a request succeeds");
  }

  std::string target;
  std::string answer;
  std::string body;
  support::HeaderLines headers;
};

Call some_download(Dice& dice) {
  const std::uint64_t seed = dice();
  const std::size_t size = some_size(dice);
  if (dice() % 3 == 0) {
    const std::size_t start = dice() % (largest_content - size + 1);
    const std::string range = "Range: bytes=" + std::to_string(start) + '-' + std::to_string(start + size - 1);
    return {"/files/content", content(0, start + size).substr(start), "", {range}};
  }
  const std::string route = dice() % 4 == 0 ? "/later/" : "/now/";
  return {route + std::to_string(seed) + "?size=" + std::to_string(size), content(seed, size)};
}

Call some_upload(Dice& dice) {
  const std::string text = content(dice(), some_size(dice));
  const std::string pair = "[\"" + text + "\",\"x\"]";
  switch (dice() % 3) {
    case 0: return {"/whole", text, text};
    case 1: return {"/elements", pair, pair, {"Content-Type: application/json"}};
    default:
      return {"/parts",
              pair,
              "--0\r\n\r\n" + text + "\r\n--0\r\n\r\nx\r\n--0--",
              {"Content-Type: multipart/form-data; boundary=0"}};
  }
}

void steady_requests(const Site& site, Dice& dice) {
  Client client = site.connect(dice);
  for (int made = 0; made < 20; ++made) {
    const Call call = dice() % 3 == 0 ? some_upload(dice) : some_download(dice);
    call.send(client);
    call.check(site, client);
    pause(dice, 20);
  }
}

void pipelined_requests(const Site& site, Dice& dice) {
  Client client = site.connect(dice);
  std::vector<Call> calls;
  while (calls.size() < 8) calls.emplace_back(some_download(dice)).send(client);
  for (const Call& call : calls) call.check(site, client);
}

void echo_as_it_goes(const Site& site, Dice& dice) {
  Client client = site.connect(dice);
  const std::string text = content(dice(), 40'000);
  client.send_request("POST", "/echo", {"Content-Length: 40000"}, text.substr(0, 1));
  expect(client.read_head().status == 200, "an echo begins before its upload ends");
  client.send(text.substr(1));
  site.compare(client.read_rest(), text);
  expect(client.finished(), "an echo finishes");
}

void upload_and_half_close(const Site& site, Dice& dice) {
  Client client = site.connect_http1(dice);
  const Call call = some_upload(dice);
  call.send(client);
  client.half_close();
  call.check(site, client);
  site.compare(client.read_until_closed(), "");
}

void leave_during_upload(const Site& site, Dice& dice) {
  Client client = site.connect(dice);
  Call call = some_upload(dice);
  call.headers.push_back("Content-Length: " + std::to_string(call.body.size() + 1));
  call.body.resize(1 + dice() % call.body.size());
  call.send(client);
  pause(dice, 10);
  leave(client, dice);
}

void leave_during_download(const Site& site, Dice& dice) {
  Client client = site.connect(dice);
  const Call call = some_download(dice);
  call.send(client);
  if (dice() % 2 == 0) {
    client.read_head();
    const std::string start = client.read_some();
    site.compare(start, call.answer.substr(0, start.size()));
  }
  leave(client, dice);
}

/// An endless stream that comes as fast as it is read.
class Flood {
 public:
  Flood(const Site& site, Dice& dice) : client(site.connect(dice, 32'768)), site_(site), seed_(dice()) {
    client.send_request("GET", "/flood/" + std::to_string(seed_));
    expect(client.read_head().status == 200, "a stream opens");
  }

  /// Returns false once the stream is over.
  bool check_next() {
    const std::optional<std::string> frame = client.read_event();
    if (frame && frame != ": keep-alive")
      site_.compare(*frame, "data: " + event_data(seed_, read_++, flood_event_size));
    return frame.has_value();
  }

  void await_cancellation(Dice& dice) const {
    Client observer = site_.connect(dice);
    const auto is_cancelled = [&] {
      pause(dice, 50);
      return observer.request("GET", "/flooding/" + std::to_string(seed_)).body == "false";
    };
    expect(support::eventually(is_cancelled), "a stream's source is cancelled");
  }

  Client client;

 private:
  const Site& site_;
  const std::uint64_t seed_;
  std::uint64_t read_ = 0;
};

void stall_and_read_on(const Site& site, Dice& dice) {
  Flood flood(site, dice);
  pause(dice, 200);
  // Now and then this reads past all that the kernel can have held, to where the server had to pause.
  for (int left = dice() % 8 == 0 ? 2000 : 50; left > 0; --left) expect(flood.check_next(), "a stalled stream goes on");
  leave(flood.client, dice);
  flood.await_cancellation(dice);
}

void never_read(const Site& site, Dice& dice) {
  Flood flood(site, dice);
  flood.await_cancellation(dice);
  while (flood.check_next()) {
  }
  expect(!flood.client.finished(), "a stream that is cut off does not look finished");
}

void never_finish_the_head(const Site& site, Dice& dice) {
  Client client = site.connect_http1(dice);
  client.send("GET /now/1 HTTP/1.1\r\nHo");
  expect(client.read_response().status == 408, "half a head times out");
}

void never_finish_the_body(const Site& site, Dice& dice) {
  Client client = site.connect(dice);
  client.send_request("POST", "/whole", {"Content-Length: 100000"}, content(dice(), 50'000));
  expect(client.read_response().status == 408, "half a body times out");
}

}  // namespace

const std::vector<Visit> orderly_visits = {
    {"steady requests", steady_requests},
    {"pipelined requests", pipelined_requests},
    {"an echo as it goes", echo_as_it_goes},
};

const std::vector<Visit> rude_visits = {
    {"an upload and a half-close", upload_and_half_close},
    {"leaving during an upload", leave_during_upload},
    {"leaving during a download", leave_during_download},
    {"stalling and reading on", stall_and_read_on},
};

const std::vector<Visit> overlong_visits = {
    {"never reading", never_read},
    {"never finishing the head", never_finish_the_head},
    {"never finishing the body", never_finish_the_body},
};

}  // namespace soak
