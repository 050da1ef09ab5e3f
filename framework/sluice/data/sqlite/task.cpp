#include <sluice/data/sqlite/task.hpp>

namespace sluice::data::sqlite {

bool Outbox::add(const Ref<Task>& task) {
  task->has_started = true;
  auto expected = Task::State::away;
  if (!task->reply.is_last && !task->state.compare_exchange_strong(expected, Task::State::resting)) return false;
  tasks_.push_back(task);
  return true;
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
