#include <client/helpers.hpp>

namespace client_test {
namespace {

std::string kind_of(const Error& error) {
  constexpr const char* request_kinds[] = {"connect", "tls", "broken", "redirect"};
  if (const auto* failure = error.as<WebClientRequestException>())
    return request_kinds[static_cast<int>(failure->kind)];
  if (const auto* answer = error.as<WebClientResponseException>()) return std::to_string(answer->status);
  if (error.is<WebClientDecodingException>()) return "decoding";
  return error.is<TimeoutError>() ? "timeout" : error.what();
}

}  // namespace

struct Pending::State {
  void add(const std::string& piece) {
    const std::lock_guard lock(mutex);
    text.append(pieces++ > 0 ? "|" : "").append(piece);
  }

  std::mutex mutex;
  std::string text;
  int pieces = 0;
  std::optional<Error> error;
  std::atomic<bool> ended = false;
};

Pending::Pending(const Flux<std::string>& source) : state_(std::make_shared<State>()) {
  subscription_ = source.subscribe([state = state_](const std::string& element) { state->add(element); },
                                   [state = state_](const Error& error) {
                                     state->add('<' + kind_of(error) + '>');
                                     state->error = error;
                                     state->ended = true;
                                   },
                                   [state = state_] { state->ended = true; });
}

std::string Pending::so_far() const {
  const std::lock_guard lock(state_->mutex);
  return state_->text;
}

std::string Pending::outcome() const {
  REQUIRE(support::eventually([this] { return state_->ended.load(); }));
  return so_far();
}

Error Pending::error() const {
  INFO(outcome());
  outcome();
  REQUIRE(state_->error.has_value());
  return *state_->error;
}

Flux<std::string> items_of(const ResponseSpec& answer) {
  return answer.body_to_flux<Item>().map([](const Item& item) { return std::to_string(item.id) + '=' + item.name; });
}

Peer Scene::warm_connection() const {
  const Pending call(text_of(client.get()));
  Peer peer = server.accept();
  peer.answer(response(200, "warm"));
  REQUIRE(call.outcome() == "warm");
  return peer;
}

std::string Scene::play(const Flux<std::string>& call, std::string_view bytes) const {
  const Pending pending(call);
  Peer peer = server.accept();
  peer.answer(bytes);
  peer.end_output();
  peer.read_until_closed();
  return pending.outcome();
}

scripted::Request Scene::sent(const RequestSpec& request) const {
  const Pending call(text_of(request));
  const scripted::Request received = server.accept().answer(response(204, "", "Connection: close\r\n"));
  CHECK(call.outcome().empty());
  return received;
}

}  // namespace client_test
