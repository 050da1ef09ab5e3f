#pragma once

#include <sluice/reactive/detail/queueing.hpp>

namespace sluice::detail {

/// A Queueing stage whose demand passes through to its main source, while it takes all that a second one emits.
class Accompanied : public Queueing {
 public:
  Accompanied(Receiver& down, const Source& other) noexcept : Queueing(down), other_source_(other) {}

  void begin(const Source& source) noexcept {
    other_.subscribe(other_source_, unbounded);
    follow(main_, source, 0);
  }

 protected:
  /// Discards an element of the main source, and asks for another.
  void skip(Item item) noexcept {
    discard(item);
    main_.request(1);
  }

  Input main_{*this};
  Input other_{*this};

 private:
  void on_demand(Demand count) noexcept final { main_.request(count); }

  const Source& other_source_;
};

}  // namespace sluice::detail
