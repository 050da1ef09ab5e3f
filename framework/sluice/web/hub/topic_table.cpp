#include <sluice/web/hub/topic_table.hpp>

namespace sluice::hubs {

TopicTable::TopicTable(const HubSettings& settings) noexcept {
  open_.limit = settings.max_idle_topics;
  completed_.limit = settings.max_completed_topics;
}

const Topic* TopicTable::find(std::string_view name) const noexcept {
  const auto found = topics_.find(name);
  return found == topics_.end() ? nullptr : found->second.get();
}

Topic& TopicTable::use(std::string_view name) {
  if (const auto found = topics_.find(name); found != topics_.end()) {
    Topic& topic = *found->second;
    if (topic.linked()) --idle_like(topic).count;
    topic.unlink();
    return topic;
  }
  auto topic = std::make_unique<Topic>();
  topic->name = name;
  topic->log.clear(forgotten_floor_);
  const std::string_view key = topic->name;
  return *topics_.emplace(key, std::move(topic)).first->second;
}

void TopicTable::release(Topic& topic) noexcept {
  if (!topic.log.empty() || !topic.taps.empty()) return;
  IdleTopics& idle = idle_like(topic);
  idle.oldest_first.push_back(topic);
  if (++idle.count <= idle.limit) return;
  --idle.count;
  const Topic& oldest = *idle.oldest_first.pop_front();
  forgotten_floor_ = std::max(forgotten_floor_, oldest.log.floor());
  topics_.erase(topics_.find(oldest.name));
}

std::vector<Topic*> TopicTable::restart(std::uint64_t floor) {
  std::erase_if(topics_, [](const auto& named) { return named.second->taps.empty(); });
  open_.count = completed_.count = 0;
  forgotten_floor_ = floor;
  std::vector<Topic*> remaining;
  for (const auto& [name, topic] : topics_) {
    topic->log.clear(floor);
    topic->log.completed = false;
    remaining.push_back(topic.get());
  }
  return remaining;
}

}  // namespace sluice::hubs
