#pragma once

#include <sluice/reactive/detail/queueing.hpp>

namespace sluice::detail {

/// A Queueing stage with a fixed set of sources, and room for one element from each.
class Joining : public Queueing {
 protected:
  struct Side final : Input {
    Side(Queueing& owner, std::size_t position) noexcept : Input(owner), index(position) {}
    const std::size_t index;
    ItemQueue waiting;
  };

  Joining(Receiver& down, const Sources& sources);

  static Side& side(Input& input) noexcept { return static_cast<Side&>(input); }

  /// Subscribes to each source in turn, unless an earlier one has stopped the stage.
  void subscribe_all(Demand demand) noexcept;
  /// Delivers what `combine` makes of `parts_`.
  void deliver_combined(const Combine& combine) noexcept;

  const Sources& sources_;
  std::vector<std::unique_ptr<Side>> sides_;
  std::vector<HeldItem> parts_;
};

}  // namespace sluice::detail
