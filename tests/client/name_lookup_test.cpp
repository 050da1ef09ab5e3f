#include <client/helpers.hpp>

#include <dlfcn.h>
#include <netdb.h>

namespace {

std::atomic<bool> name_server_is_slow = false;
std::atomic<int> lookups = 0;

}  // namespace

// Stands in for the system's resolver in this program, for the names that end in `.test`.
extern "C" int getaddrinfo(const char* name, const char* service, const addrinfo* wanted, addrinfo** found) {
  static const auto real = reinterpret_cast<decltype(&getaddrinfo)>(dlsym(RTLD_NEXT, "getaddrinfo"));
  const std::string_view asked = name != nullptr ? name : "";
  if (!asked.ends_with(".test")) return real(name, service, wanted, found);
  ++lookups;
  support::eventually([] { return !name_server_is_slow; });
  if (asked != "both.test" || real("::1", service, wanted, found) != 0) return EAI_NONAME;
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

}  // namespace client_test
