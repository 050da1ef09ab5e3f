#include <sluice/web/hub/memory_store.hpp>

#include <sluice/reactive/mono_sources.hpp>

#include <mutex>

namespace sluice::hubs {
namespace {

class MemoryStore final : public Store {
 public:
  explicit MemoryStore(std::shared_ptr<Replica> replica) : replica_(std::move(replica)) { replica_->restart(last_); }

  Mono<void> append(const Record& record) override {
    const std::lock_guard lock(mutex_);
    if (!replica_->is_completed(record.topic)) {
      replica_->append({last_.epoch, last_.sequence + 1}, record);
      ++last_.sequence;
    } else if (!record.completes_topic) {
      return mono::error(TopicCompletedError());
    }
    return mono::empty();
  }

  Mono<Position> catch_up() override {
    const std::lock_guard lock(mutex_);
    return mono::just(last_);
  }

 private:
  const std::shared_ptr<Replica> replica_;
  std::mutex mutex_;
  Position last_{new_epoch(), 0};
};

}  // namespace

std::unique_ptr<Store> open_memory_store(std::shared_ptr<Replica> replica) {
  return std::make_unique<MemoryStore>(std::move(replica));
}

}  // namespace sluice::hubs
