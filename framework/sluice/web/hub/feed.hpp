#pragma once

#include <sluice/reactive/detail/mailbox.hpp>
#include <sluice/reactive/detail/timer.hpp>
#include <sluice/web/hub/core.hpp>

namespace sluice::hubs {

/// A hub's presence on one worker, for as long as it has subscribers there. News crosses to it in batches, and it
/// wakes a few subscribers each turn. Each of those reads all that is ready by then, so the busier the worker, the
/// more events share a write.
class Feed final : public detail::Counted, private Inbox {
 public:
  /// The current worker's.
  static detail::Ref<Feed> of(const std::shared_ptr<Core>& core);

  explicit Feed(std::shared_ptr<Core> core);
  ~Feed() override;

  void add(Watch& watch, std::string_view topic);
  void remove(Watch& watch) noexcept;

  /// The generation of the history that the windows belong to.
  std::uint64_t generation() const noexcept { return generation_; }

 private:
  struct Line;

  /// A place in the list of lines whose windows hold events.
  struct Filled : detail::ListLink {
    Line* line = nullptr;
  };

  struct Line : Tap {
    std::string name;
    Filled filled;
  };

  void notify() noexcept override;
  void take_turn() noexcept;
  void collect_news();
  void empty_windows() noexcept;

  const std::shared_ptr<Core> core_;
  const std::shared_ptr<detail::Mailbox> home_;
  /// For letters that arrive after it has gone.
  const std::shared_ptr<Feed*> self_ = std::make_shared<Feed*>(this);
  std::unordered_map<std::string_view, std::unique_ptr<Line>> lines_;
  detail::List<Watch> to_wake_;
  detail::List<Filled> filled_;
  std::size_t window_bytes_ = 0;
  std::vector<Tap*> changed_;
  std::uint64_t generation_ = 0;
  detail::Job turn_{detail::callback<&Feed::take_turn>(this)};
};

}  // namespace sluice::hubs
