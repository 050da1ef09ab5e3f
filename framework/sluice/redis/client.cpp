#include <sluice/redis/client.hpp>

#include <sluice/reactive/mono_sources.hpp>
#include <sluice/reactive/push_sources.hpp>
#include <sluice/redis/detail/command_rules.hpp>
#include <sluice/redis/detail/resident.hpp>
#include <sluice/redis/detail/subscriptions.hpp>

namespace sluice::redis {

struct ClientLinks {
  explicit ClientLinks(Endpoint server) : endpoint(std::move(server)) {}

  const Endpoint endpoint;
  Link commands{endpoint};
  Link blocking{endpoint};
  Subscriptions subscriptions{endpoint};
};

class Client::Shared : public Resident<ClientLinks> {
 public:
  using Resident::Resident;
};

Client::Client(std::string_view url, const Settings& settings) {
  const Endpoint endpoint = Endpoint::parse(url, settings);
  shared_ = std::make_shared<Shared>(endpoint);
  timeout_ = endpoint.settings.command_timeout;
}

Client Client::with_timeout(Duration command_timeout) const {
  if (command_timeout <= Duration::zero()) throw std::invalid_argument("a Redis command's time-out must be positive");
  Client other = *this;
  other.timeout_ = command_timeout;
  return other;
}

Mono<Reply> Client::command(const Command& command) const try {
  check_shareable(command);
  return send(encode(command), may_block(command));
} catch (const std::invalid_argument& refusal) {
  return mono::error(refusal);
}

Mono<Reply> Client::transaction(std::vector<Command> commands) const try {
  for (const Command& command : commands) check_shareable(command);
  commands.insert(commands.begin(), Command{"MULTI"});
  commands.push_back({"EXEC"});
  return send(encode(std::span(commands)), false);
} catch (const std::invalid_argument& refusal) {
  return mono::error(refusal);
}

Mono<bool> Client::remove(std::string_view key) const {
  return command({"DEL", key}).map([](const Reply& count) { return count.as_integer() > 0; });
}

Mono<Reply> Client::send(Encoded request, bool blocks) const {
  return mono::create<Reply>([*this, request = std::move(request), blocks](const MonoEmitter<Reply>& out) {
    shared_->post([request, blocks, timeout = timeout_, out](ClientLinks& links) {
      (blocks ? links.blocking : links.commands).send(request, timeout, [out](Outcome outcome) {
        if (outcome.error) return fail_unless_cancelled(out, *outcome.error);
        out.success(std::move(outcome.reply));
      });
    });
  });
}

Mono<std::string> Client::get_bytes(std::string_view key) const {
  return command({"GET", key}).filter([](const Reply& value) { return !value.is_nil(); }).map([](Reply value) {
    return std::move(value).as_string();
  });
}

Mono<void> Client::set_bytes(std::string_view key, std::string_view bytes, Duration expiry) const {
  if (expiry <= Duration::zero()) return mono::error(std::invalid_argument("a Redis key's expiry must be positive"));
  Command set{"SET", key, bytes};
  if (expiry != forever) set.insert(set.end(), {"PX", std::chrono::ceil<std::chrono::milliseconds>(expiry).count()});
  return command(set).flat_map([](const Reply& /*ok*/) { return mono::empty<void>(); });
}

Flux<Message<>> Client::messages(std::string_view name, bool is_pattern, SubscribeOptions options) const {
  using Element = std::optional<Message<>>;
  const auto listen = [shared = shared_, target = std::pair(is_pattern, std::string(name)),
                       confirms = static_cast<bool>(options.on_listening)](const FluxEmitter<Element>& out) {
    const auto reader = std::make_shared<ChannelReader>(ChannelReader{target, confirms, out});
    shared->post([reader](ClientLinks& links) { links.subscriptions.add(reader); });
    out.on_dispose(
        [shared, reader] { shared->post([reader](ClientLinks& links) { links.subscriptions.remove(reader); }); });
  };
  return flux::create<Element>(listen, OverflowStrategy::buffer(options.buffer))
      .filter([on_listening = std::move(options.on_listening)](const Element& element) {
        if (!element) on_listening();
        return element.has_value();
      })
      .map([](Element element) { return std::move(element).value(); });
}

}  // namespace sluice::redis
