#pragma once

#include <sluice/reactive/detail/ref.hpp>
#include <sluice/web/hub/store.hpp>

#include <atomic>
#include <span>

namespace sluice::hubs {

inline constexpr std::string_view reset_name = "reset";
inline constexpr std::string_view snapshot_name = "snapshot";

/// Something that a stream delivers, encoded once for every subscriber on every thread.
class Entry final : public detail::Counted {
 public:
  enum class Kind : std::uint8_t {
    event,
    snapshot,
    /// Has no id, so a client that drops before the id that follows is reset again.
    reset,
    /// Only an id: where the stream stands.
    mark,
  };

  using Decode = detail::Ref<const detail::Counted> (*)(std::string_view data);

  Entry(Kind entry_kind, Position place, const Record& record);
  ~Entry() override;

  /// In the `text/event-stream` format.
  std::string_view frame() const noexcept { return {bytes_.data(), frame_size_}; }
  const Record& record() const noexcept { return record_; }
  /// What it counts for against the history's bound.
  std::size_t footprint() const noexcept { return sizeof(Entry) + bytes_.size(); }

  /// The data as a value, which is made when first wanted and then shared.
  const detail::Counted& decoded(Decode decode) const;

  const Kind kind;
  const Position position;

 private:
  std::string bytes_;
  std::size_t frame_size_;
  Record record_;
  mutable std::atomic<const detail::Counted*> decoded_ = nullptr;
};

using EntryRef = detail::Ref<const Entry>;

/// An event in a log, beside its sequence so that a search need not visit it.
struct Slot {
  std::uint64_t sequence;
  EntryRef entry;
};

/// One element of a subscription, valid only while it is being delivered.
struct Delivery {
  const Entry* entry;
  /// Events that go with it, if the subscription takes runs.
  std::span<const Slot> more;
};

}  // namespace sluice::hubs
