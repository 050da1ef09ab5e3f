#pragma once

#include <sluice/web/hub/statistics.hpp>
#include <sluice/web/hub/topic_table.hpp>

#include <deque>
#include <mutex>

namespace sluice::hubs {

/// The events that this process has retained, behind one lock. No user callback runs under that lock, and no call costs
/// more for other topics or their subscribers.
class History final : public Replica {
 public:
  explicit History(HubSettings settings) : settings_(std::move(settings)), topics_(settings_) {}

  void restart(Position start, const std::vector<std::string>& completed) override;
  void append(Position position, const Record& record, Duration age) override;
  bool is_completed(std::string_view topic) const override;

  const HubSettings& settings() const noexcept { return settings_; }
  /// All but the count of subscribers.
  HubStatistics statistics();

  // For workers.

  /// From now on the tap's inbox hears of the topic's news.
  void attach(Tap& tap, std::string_view topic);
  void detach(Tap& tap) noexcept;

  struct News {
    std::size_t bytes = 0;
    std::uint64_t generation = 0;
  };

  /// Brings the windows of the inbox's changed taps up to one moment, and adds those taps to `changed`.
  News collect(Inbox& inbox, std::vector<Tap*>& changed);

  // For subscribers.

  /// Nothing if this history has not passed through that position.
  std::optional<Cursor> locate(Position position) const;
  /// Just before the oldest retained event.
  Cursor oldest();

  /// If there is nothing to read, the cursor moves up to the hub's last record, whatever its topic.
  Found next(std::span<const Watch> watches, Cursor& cursor);

  struct Latest {
    Position head;
    /// For each watch, as from `last_up_to`.
    std::vector<Found> events;
  };

  Latest latest(std::span<const Watch> watches, const Cursor& cursor);
  /// The topic's last event after the cursor and not after `sequence`.
  Found last_up_to(const Tap& tap, const Cursor& cursor, std::uint64_t sequence) const;

 private:
  struct Retained {
    Topic* topic;
    Instant expiry;
  };

  struct Epoch {
    std::uint64_t id;
    std::uint64_t first;
    std::uint64_t last;
  };

  Position head() const noexcept { return {epochs_.back().id, epochs_.back().last}; }
  Found find_last(const Tap& tap, const Cursor& cursor, std::uint64_t sequence) const;
  void advance(Position position);
  void trim() noexcept;
  static void announce(const Topic& topic) noexcept;

  const HubSettings settings_;
  mutable std::mutex mutex_;
  TopicTable topics_;
  /// Oldest first. Each stands for the first event in its topic's log.
  std::deque<Retained> retained_;
  std::size_t bytes_ = 0;
  /// Empty until the store has started the history.
  std::vector<Epoch> epochs_;
  Position dropped_through_;
  std::uint64_t generation_ = 0;
};

}  // namespace sluice::hubs
