#pragma once

#include <doctest/doctest.h>

#include <client/scripted/scripted_server.hpp>
#include <sluice/client.hpp>
#include <support/eventually.hpp>

#include <memory>
#include <mutex>

namespace client_test {

using namespace sluice;
using namespace std::chrono_literals;
using scripted::chunk;
using scripted::Peer;
using scripted::response;
using scripted::stream_head;

struct Item {
  int id;
  std::string name;
};

/// A subscription that runs while the test plays the server. It is cancelled when this goes.
class Pending {
 public:
  explicit Pending(const Flux<std::string>& source);
  explicit Pending(const Mono<std::string>& source) : Pending(source.flux()) {}
  ~Pending() { cancel(); }

  void cancel() const { subscription_.dispose(); }
  /// The elements so far, joined by `|`.
  std::string so_far() const;
  /// Waits for the end, and gives `so_far`. An error comes last, as its kind in angle brackets: `a|b|<broken>`.
  std::string outcome() const;
  /// Waits for the end, which must be an error.
  Error error() const;

 private:
  struct State;

  std::shared_ptr<State> state_;
  Disposable subscription_;
};

inline WebClient client_of(const std::string& url, const WebClientSettings& settings = {}) {
  return WebClient::builder().base_url(url).settings(settings).build();
}

inline Mono<std::string> text_of(const RequestSpec& request) { return request.retrieve().body_to_mono<std::string>(); }

inline std::string outcome_of(const RequestSpec& request) { return Pending(text_of(request)).outcome(); }

/// Each as in `7=name`.
Flux<std::string> items_of(const ResponseSpec& answer);

inline bool has(std::string_view text, std::string_view part) { return text.contains(part); }

/// A client, and the scripted server that is its base URL.
struct Scene {
  explicit Scene(const WebClientSettings& settings = {}) : client(client_of(server.url(), settings)) {}

  /// Makes a call, and gives the server's end of the connection that it leaves in the pool.
  Peer warm_connection() const;
  /// What comes of `call` on a new connection, if the server sends `bytes` and closes.
  std::string play(const Flux<std::string>& call, std::string_view bytes) const;
  std::string play(const Mono<std::string>& call, std::string_view bytes) const { return play(call.flux(), bytes); }
  /// What the server gets on a new connection.
  scripted::Request sent(const RequestSpec& request) const;

  scripted::Server server;
  WebClient client;
};

}  // namespace client_test
