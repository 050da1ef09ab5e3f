#pragma once

#include <sluice/json/byte_buffer.hpp>
#include <sluice/reactive/detail/draining.hpp>
#include <sluice/web/hub/reader.hpp>

namespace sluice::hubs {

/// One subscription to a hub. It finds its place, says where that is with a mark or a snapshot, and follows the
/// history from there. At a gap it finds a new place, and sends a reset before going on as it began.
class Subscriber final : public detail::Draining<detail::Stage>, private detail::Receiver {
 public:
  Subscriber(detail::Receiver& down, const Selection& selection);

  void start() noexcept;

  /// The `id` line for a heartbeat, if the client has been sent everything up to the cursor.
  void write_resume_point(ByteBuffer& out);

 private:
  enum class Phase : std::uint8_t { seeking, awaiting_store, opening, awaiting_snapshot, following };
  enum class Reset : std::uint8_t { none, unknown, expired };

  void pump() noexcept override;
  void on_cancel() noexcept override { awaited_.cancel(); }
  void wake() noexcept;

  // Each step returns whether there may be another to take now.

  bool step();
  bool seek();
  bool begin();
  bool follow();
  bool follow_one();

  /// Takes up the client's id, if the history knows it.
  bool resume();
  void start_at(Position head);
  void announce(Entry::Kind kind, const Record& record = {});
  void pass(const Entry& entry) noexcept {
    replay_end_ = 0;
    reader_.pass(entry);
  }
  void deliver(Delivery delivery) noexcept { emit(detail::Item::of(delivery)); }

  // Signals from the store or the snapshot.

  void on_subscribe(detail::StagePtr upstream) noexcept override;
  void on_next(detail::Item item) noexcept override;
  void on_error(Error error) noexcept override { fail(std::move(error)); }
  void on_complete() noexcept override;

  Phase phase_ = Phase::seeking;
  Reset reset_ = Reset::none;
  bool has_own_id_;
  bool has_asked_store_ = false;
  /// Until a replay delivers its first event, those up to here may expire unnoticed: they were never promised.
  std::uint64_t replay_end_ = 0;
  const Selection& selection_;
  const Context context_ = Context::current();
  /// A mark, snapshot or reset that must go out before anything else.
  EntryRef notice_;
  Reader reader_;
  detail::Upstream awaited_;
};

}  // namespace sluice::hubs
