#include <sluice/reactive/synchronous_sink.hpp>

namespace sluice::detail {

void Round::next(Item item) {
  if (ends) return discard(item);
  if (element) throw IllegalStateError("a SynchronousSink takes one element a call; for more use flat_map or create");
  element.hold(item);
}

void Round::end(std::optional<Error> failure) noexcept {
  if (!std::exchange(ends, true)) {
    error = std::move(failure);
  } else if (failure) {
    drop_error(*failure);
  }
}

}  // namespace sluice::detail
