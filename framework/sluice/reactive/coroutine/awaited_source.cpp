#include <sluice/reactive/coroutine/awaited_source.hpp>

#include <sluice/reactive/detail/worker.hpp>

namespace sluice::detail {

void AwaitedSource::open(Source source, Receiver& receiver) noexcept {
  recipe_ = source;
  upstream_.emplace().subscribe(std::move(source), receiver);
}

void AwaitedSource::close() noexcept {
  if (!recipe_) return;
  // Stages that the source has retired may still point into its recipe.
  Worker::current().retire(std::move(recipe_));
  upstream_->cancel();
  upstream_.reset();
}

}  // namespace sluice::detail
