#include <sluice/web/detail/response_watcher.hpp>

#include <sluice/reactive/detail/mailbox.hpp>
#include <sluice/web/detail/request_state.hpp>

namespace sluice::detail {

void ResponseWatchers::add(std::unique_ptr<ResponseWatcher> watcher) noexcept {
  watcher->next_ = std::move(first_);
  first_ = std::move(watcher);
}

void ResponseWatchers::head(http::ResponseHead& head) noexcept {
  for (ResponseWatcher* watcher = first_.get(); watcher != nullptr; watcher = watcher->next_.get())
    watcher->on_head(head);
}

void ResponseWatchers::stream(LiveStream& stream) noexcept {
  for (ResponseWatcher* watcher = first_.get(); watcher != nullptr; watcher = watcher->next_.get())
    watcher->on_stream(stream);
}

void ResponseWatchers::end(const Outcome& outcome) noexcept {
  while (const std::unique_ptr<ResponseWatcher> watcher = std::move(first_)) {
    first_ = std::move(watcher->next_);
    watcher->on_end(outcome);
  }
}

void watch_response(const Ref<RequestState>& request, std::unique_ptr<ResponseWatcher> watcher) {
  const std::shared_ptr<Mailbox>& home = request->environment().home;
  if (!home->is_current()) {
    // The response comes back through the same mailbox, so this gets there first.
    auto held = std::make_unique<std::unique_ptr<ResponseWatcher>>(std::move(watcher));
    home->post([request, held = std::move(held)] { watch_response(request, std::move(*held)); });
    return;
  }
  watcher->on_start(*request);
  if (request->answered) return watcher->on_end({});
  request->watchers.add(std::move(watcher));
}

}  // namespace sluice::detail
