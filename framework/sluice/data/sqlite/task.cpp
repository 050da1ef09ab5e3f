#include <sluice/data/sqlite/task.hpp>

#include <sluice/data/errors.hpp>

namespace sluice::data::sqlite {

Tasks take_overdue(Backlog& backlog) {
  Tasks overdue;
  for (; !backlog.empty(); backlog.pop_front()) {
    if (!backlog.front()->is_cancelled() && backlog.front()->deadline > std::chrono::steady_clock::now()) break;
    overdue.push_back(std::move(backlog.front()));
  }
  return overdue;
}

Ref<Task> take_next(Backlog& backlog) noexcept {
  while (!backlog.empty()) {
    Ref<Task> task = std::move(backlog.front());
    backlog.pop_front();
    if (!task->is_cancelled()) return task;
  }
  return {};
}

bool Outbox::add(const Ref<Task>& task) {
  task->has_started = true;
  auto expected = Task::State::away;
  if (!task->reply.is_last && !task->state.compare_exchange_strong(expected, Task::State::resting)) return false;
  tasks_.push_back(task);
  return true;
}

void Outbox::add_timeout(const Ref<Task>& task, const char* awaited) {
  if (task->is_cancelled()) return;
  task->reply = {.error = TimeoutError(std::string("waited all of acquire_timeout for ") + awaited), .is_last = true};
  add(task);
}

void Outbox::send() {
  while (!tasks_.empty()) {
    const std::shared_ptr<Mailbox> home = tasks_.front()->home;
    Tasks letter;
    letter.reserve(tasks_.size());
    for (Ref<Task>& task : tasks_) {
      if (task->home == home) letter.push_back(std::exchange(task, {}));
    }
    std::erase_if(tasks_, [](const Ref<Task>& task) { return !task; });
    home->post([tasks = std::move(letter)] {
      for (const Ref<Task>& task : tasks) {
        if (task->on_reply.function != nullptr) task->on_reply();
      }
    });
  }
}

}  // namespace sluice::data::sqlite
