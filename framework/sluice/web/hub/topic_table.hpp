#pragma once

#include <sluice/web/hub/tap.hpp>

#include <unordered_map>

namespace sluice::hubs {

struct Topic : detail::ListLink {
  std::string name;
  TopicLog log;
  /// One for each worker that has subscribers to it.
  std::vector<Tap*> taps;
};

/// A history's topics by name. Those with no events and no subscribers are kept up to a bound, oldest out first.
/// A topic that is made anew starts at the highest floor of any that was forgotten, since it may be one of them.
class TopicTable {
 public:
  explicit TopicTable(const HubSettings& settings) noexcept;

  std::size_t size() const noexcept { return topics_.size(); }
  const Topic* find(std::string_view name) const noexcept;

  /// Finds or makes a topic, which stays until `release` finds it idle.
  Topic& use(std::string_view name);
  /// To be called when a topic may have become idle. It may be gone afterwards.
  void release(Topic& topic) noexcept;

  /// Forgets everything up to `floor`. Returns the topics that remain, which are those with subscribers.
  std::vector<Topic*> restart(std::uint64_t floor);

 private:
  struct IdleTopics {
    detail::List<Topic> oldest_first;
    std::size_t count = 0;
    std::size_t limit = 0;
  };

  IdleTopics& idle_like(const Topic& topic) noexcept { return topic.log.completed ? completed_ : open_; }

  std::unordered_map<std::string_view, std::unique_ptr<Topic>> topics_;
  /// Apart, so that a flood of made-up names cannot push out a completion.
  IdleTopics open_;
  IdleTopics completed_;
  std::uint64_t forgotten_floor_ = 0;
};

}  // namespace sluice::hubs
