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

  /// What to deliver next, which stays next until it is passed. Throws what the filter throws.
  Found peek();
  void pass(const Entry& entry) noexcept { cursor_.position = entry.position; }

  /// Moves past other topics' events if it has nothing to read. Returns false if it has missed something.
  bool refresh() { return history().next(watches(), cursor_).kind != Found::Kind::gap; }

  /// Whether every topic is completed, though there may be events left to read.
  bool is_ending() const noexcept;

 private:
  History& history() const noexcept { return selection_.core->history(); }
  std::span<Watch> watches() const noexcept { return {watches_.get(), selection_.topics.size()}; }
  bool accepts(const Entry& entry) const { return !selection_.accepts || selection_.accepts(entry); }
  Found peek_in_order();
  Found peek_latest();

  const Selection& selection_;
  const detail::Ref<Feed> feed_;
  const std::unique_ptr<Watch[]> watches_;
  Cursor cursor_;
};

}  // namespace sluice::hubs
