#include <sluice/data/postgres/threads.hpp>

#include <sluice/io/loop.hpp>
#include <sluice/reactive/detail/elastic_pool.hpp>
#include <sluice/reactive/error.hpp>

namespace sluice::data::postgres {
namespace {

using sluice::detail::Mailbox;
using sluice::detail::WorkerPool;

// Here and below, a handle that is never destroyed can refuse what arrives while the process exits.
const std::weak_ptr<WorkerPool>& blocking_threads() {
  static const auto* const handle = [] {
    static const std::shared_ptr<WorkerPool> threads = sluice::detail::make_elastic_pool("sluice-libpq", 32, 100'000);
    return new std::weak_ptr<WorkerPool>(threads);
  }();
  return *handle;
}

}  // namespace

const std::shared_ptr<Mailbox>& background_loop() {
  static const auto* const mailbox = [] {
    // Made first, so that they are still there to cancel what the loop is running when it ends.
    blocking_threads();
    static const io::Loop loop("sluice-postgres");
    return new std::shared_ptr<Mailbox>(loop.mailbox());
  }();
  return *mailbox;
}

const std::shared_ptr<Mailbox>& nearest_loop() {
  const io::Loop* loop = io::Loop::current();
  return loop != nullptr && loop == sluice::detail::this_thread.worker ? loop->mailbox() : background_loop();
}

bool run_blocking(sluice::detail::Function<void()> task) noexcept {
  bool is_posted = false;
  sluice::detail::call_or_drop_error([&] {
    const std::shared_ptr<WorkerPool> threads = blocking_threads().lock();
    if (!threads) return;
    const sluice::detail::Lease thread = threads->lease();
    const ContextScope no_context;
    // The claim goes along, so that the pool counts the thread as busy and starts another for the next task.
    is_posted = thread.mailbox->post([claim = thread.claim, task = std::move(task)] { task(); });
  });
  return is_posted;
}

}  // namespace sluice::data::postgres
