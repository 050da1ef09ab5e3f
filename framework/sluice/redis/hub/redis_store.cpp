#include <sluice/reactive/push_sources.hpp>
#include <sluice/redis/detail/resident.hpp>
#include <sluice/redis/hub/writer.hpp>

namespace sluice::redis {
namespace {

struct HubLinks {
  HubLinks(Endpoint server, const HubSettings& settings, std::shared_ptr<hubs::Replica> replica)
      : endpoint(std::move(server)), script(settings), follower(endpoint, script, std::move(replica)) {}

  const Endpoint endpoint;
  HistoryScript script;
  Follower follower;
  Writer writer{endpoint, script, follower};
};

class RedisStore final : public hubs::Store {
 public:
  RedisStore(const HubSettings& settings, std::shared_ptr<hubs::Replica> replica)
      : links_(std::make_shared<Resident<HubLinks>>(Endpoint::parse(settings.url), settings, std::move(replica))) {}

  Mono<void> append(const hubs::Record& record) override { return submit<void>(record); }
  Mono<hubs::Position> catch_up() override { return submit<hubs::Position>({}); }

 private:
  struct Text {
    std::string topic;
    std::string name;
    std::string data;
  };

  // A store's Mono is subscribed only once, so the text can be moved on.
  template <class T>
  Mono<T> submit(const hubs::Record& record) const {
    auto text =
        std::make_shared<Text>(Text{std::string(record.topic), std::string(record.name), std::string(record.data)});
    return mono::create<T>(
        [links = links_, text = std::move(text), completes = record.completes_topic](MonoEmitter<T> out) {
          links->post([text, completes, out = std::move(out)](HubLinks& hub) {
            hub.writer.submit({std::move(text->topic), std::move(text->name), std::move(text->data), completes, out});
          });
        });
  }

  const std::shared_ptr<const Resident<HubLinks>> links_;
};

void register_redis_store() {
  // rediss:// is registered only so that it is refused with the real reason.
  for (const char* scheme : {"redis", "rediss"}) {
    hubs::register_store(scheme, [](const HubSettings& settings, std::shared_ptr<hubs::Replica> replica) {
      return std::unique_ptr<hubs::Store>(std::make_unique<RedisStore>(settings, std::move(replica)));
    });
  }
}

}  // namespace

/// The target's link options name this, so that every program that links the layer has the store. It is made before
/// the program's own globals, which may be hubs.
struct StoreRegistration {
  StoreRegistration() { register_redis_store(); }
};

extern "C" {
[[gnu::init_priority(101)]] StoreRegistration sluice_redis_hub_store;
}

}  // namespace sluice::redis
