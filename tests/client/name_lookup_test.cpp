#include <client/helpers.hpp>

#include <sluice/web.hpp>
#include <support/captured_log.hpp>
#include <support/test_server.hpp>

#include <dlfcn.h>
#include <netdb.h>

namespace {

std::atomic<bool> name_server_is_slow = false;
std::atomic<int> lookups = 0;
std::atomic<int> stuck_lookups = 0;

}  // namespace

// Stands in for the system's resolver in this program, for the names that end in `.test`.
extern "C" int getaddrinfo(const char* name, const char* service, const addrinfo* wanted, addrinfo** found) {
  static const auto real = reinterpret_cast<decltype(&getaddrinfo)>(dlsym(RTLD_NEXT, "getaddrinfo"));
  const std::string_view asked = name != nullptr ? name : "";
  if (!asked.ends_with(".test")) return real(name, service, wanted, found);
  ++lookups;
  if (asked != "both.test") {
    ++stuck_lookups;
    support::eventually([] { return !name_server_is_slow; });
    --stuck_lookups;
    return EAI_NONAME;
  }
  if (real("::1", service, wanted, found) != 0) return EAI_NONAME;
  return real("127.0.0.1", service, wanted, &(*found)->ai_next);
}

namespace client_test {

TEST_CASE("each of a name's addresses is tried in turn") {
  const scripted::Server only_on_the_second;
  const std::string port = std::to_string(only_on_the_second.port());
  const Pending call(text_of(WebClient::create("http://Both.Test:" + port).get()));
  CHECK(only_on_the_second.accept().answer(response(200, "found")).header("Host") == "both.test:" + port);
  CHECK(call.outcome() == "found");
}

TEST_CASE("a slow look-up holds up no other call and is shared, and a name that is not found is an error") {
  name_server_is_slow = true;
  lookups = 0;
  const Pending slow(text_of(WebClient::create("http://missing.test").get()));
  CHECK(support::eventually([] { return lookups > 0; }));
  const Scene other;
  other.warm_connection();
  CHECK(outcome_of(client_of("http://missing.test", {.connect_timeout = 10ms}).get()) == "<timeout>");
  CHECK(slow.so_far().empty());
  name_server_is_slow = false;
  CHECK(slow.outcome() == "<connect>");
  CHECK(has(slow.error().what(), "the name was not found"));
  CHECK(lookups == 1);
}

TEST_CASE("look-ups that hang hold up neither another name nor a server that stops") {
  name_server_is_slow = true;
  const support::CapturedLog log;
  const WebClient client = WebClient::builder().settings({.connect_timeout = forever}).build();
  const auto call = [client](int id) { return text_of(client.get().uri("http://stuck{id}.test", id)); };
  {
    const support::TestServer web(route().GET("/", [=] { return flux::range(0, 8).flat_map(call); }));
    const support::Client browser = web.send("GET", "/");
    CHECK(support::eventually([] { return stuck_lookups == 8; }));
    const Scene other;
    CHECK(other.sent(client.get().uri("http://both.test:{port}", other.server.port())).line == "GET /");
  }
  CHECK(stuck_lookups == 8);
  name_server_is_slow = false;
  CHECK(support::eventually([] { return stuck_lookups == 0; }));
}

}  // namespace client_test
