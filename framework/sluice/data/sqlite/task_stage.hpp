#pragma once

#include <sluice/data/sqlite/task.hpp>
#include <sluice/reactive/detail/stage.hpp>

namespace sluice::data::sqlite {

/// Sends a new task to its lane, and `down` its replies. A stream is read one block ahead of the one being emitted.
void subscribe_to_task(Ref<Task> task, Receiver& down) noexcept;

}  // namespace sluice::data::sqlite
