#include <client/helpers.hpp>

#include <sluice/web.hpp>
#include <support/certificates.hpp>
#include <support/process.hpp>

#include <fcntl.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>

namespace client_test {
namespace {

/// A server with an authority of its own.
struct SecureUpstream {
  const support::Authority authority;
  const support::Authority::Issued issued = authority.issue();
  const Server server = Server::start(route().GET("/", [] { return "trusted"; }),
                                      {.port = 0, .threads = 1, .tls = {issued.certificate, issued.key}});
};

}  // namespace

TEST_CASE("the system's authorities are read off the loop when first needed, and their folder is never listed") {
  const support::ScratchFolder scratch;
  const std::string bundle = scratch / "bundle.pem";
  const std::string folder = scratch / "certs";
  // A pipe, so that reading it takes as long as the test likes.
  REQUIRE(mkfifo(bundle.c_str(), 0600) == 0);
  const SecureUpstream in_bundle;
  const SecureUpstream in_folder;
  const SecureUpstream stranger;
  std::filesystem::create_directory(folder);
  std::filesystem::copy(in_folder.authority.ca(), folder);
  REQUIRE(support::Process({.command = {support::find_program("openssl").value(), "rehash", folder}}).wait() == 0);
  setenv("SSL_CERT_FILE", bundle.c_str(), 1);
  setenv("SSL_CERT_DIR", folder.c_str(), 1);
  const io::Descriptor openings(inotify_init1(IN_NONBLOCK));
  REQUIRE(inotify_add_watch(openings.get(), folder.c_str(), IN_OPEN) >= 0);

  const Scene plain({.connect_timeout = forever, .pool_timeout = forever});
  const auto call = [&plain](const SecureUpstream& upstream) { return plain.client.get().uri(upstream.server.url()); };
  const Pending first(text_of(call(in_bundle)));
  {
    std::ofstream being_read(bundle);
    plain.warm_connection();
    CHECK(outcome_of(client_of(plain.server.url(), {.connect_timeout = 20ms}).get().uri(in_bundle.server.url())) ==
          "<timeout>");
    CHECK(first.so_far().empty());
    being_read << std::ifstream(in_bundle.authority.ca()).rdbuf();
  }
  CHECK(first.outcome() == "trusted");
  CHECK(outcome_of(call(stranger)) == "<tls>");
  std::array<char, 4096> events{};
  CHECK(read(openings.get(), events.data(), events.size()) < 0);
  CHECK(outcome_of(call(in_folder)) == "trusted");
}

}  // namespace client_test
