#pragma once

#include <sluice/web/hub/feed.hpp>
#include <sluice/web/hub/selection.hpp>

namespace sluice::hubs {

/// A subscriber's cursor. It holds no event: one that keeps up reads its worker's windows, and one that has fallen
/// behind reads the shared history, so there is no moment of handing over from replay to the live feed.
class Reader {
 public:
  /// `wake` is called, in a later turn, whenever one of the topics has news.
  Reader(const Selection& selection, detail::Callback wake);
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  ~Reader();

  Position position() const noexcept { return cursor_.position; }

  /// Returns false if the history has not passed through there.
  bool seek(Position position);
  void seek_oldest() { cursor_ = history().oldest(); }
  /// Moves up to the oldest event if that passes over nothing later than `sequence`. Returns whether it moved.
  bool skip_expired_through(std::uint64_t sequence);

  /// What to deliver next, which stays next until it is passed. Throws what the filter throws.
  Found peek();
  /// The quick way, for a subscriber that takes every event of one open topic and is keeping up: all that is ready,
  /// which may be nothing. Any other gets no value, and must `peek`.
  std::optional<std::span<const Slot>> peek_run() const noexcept {
    if (!takes_runs_ || cursor_.generation != feed_->generation()) return std::nullopt;
    const TopicLog& window = sole_watch_.tap->window;
    if (cursor_.position.sequence < window.floor() || window.completed) return std::nullopt;
    return window.run_after(cursor_.position.sequence, longest_run);
  }

  void pass(const Entry& entry) noexcept { cursor_.position = entry.position; }

  /// Moves past other topics' events if it has nothing to read. Returns false if it has missed something.
  bool refresh() { return history().next(watches_, cursor_).kind != Found::Kind::gap; }

  /// Whether every topic is completed, though there may be events left to read.
  bool is_ending() const noexcept;

 private:
  /// Small beside a socket's buffer, so that a client that stops reading holds no more for it.
  static constexpr std::size_t longest_run = std::size_t{8} * 1024;

  History& history() const noexcept { return selection_.core->history(); }
  bool accepts(const Entry& entry) const { return !selection_.accepts || selection_.accepts(entry); }
  Found peek_in_order();
  Found peek_latest();

  const bool takes_runs_;
  const detail::Ref<Feed> feed_;
  Cursor cursor_;
  Watch sole_watch_;
  std::unique_ptr<Watch[]> several_watches_;
  std::span<Watch> watches_{&sole_watch_, 1};
  const Selection& selection_;
};

}  // namespace sluice::hubs
