#pragma once

#include <sluice/data/sqlite/task.hpp>

namespace sluice::data::sqlite {

/// Runs independent writes so that they share one sync to disk. Each ends as it would have by itself.
class WriteGroup {
 public:
  /// Tasks stay in `waiting`, where they can time out, until their turn comes.
  WriteGroup(Connection& connection, Backlog& waiting) noexcept : connection_(connection), waiting_(waiting) {}

  /// Runs `first`, and the writes at the front of those that wait. Returns them, each with its outcome in its results.
  /// If one of them undid the others, nothing is committed or returned: they wait again, and that one will run alone.
  Tasks commit(const Ref<Task>& first) noexcept;

  /// For the connection's Watcher: the running write is cancelled, or has kept those before it waiting too long.
  bool wants_stop(Instant time) noexcept;

 private:
  /// Returns false if the writes were undone.
  bool run_writes();
  bool take_another();
  bool run_write(Task& write) noexcept;
  void put_back();

  Connection& connection_;
  Backlog& waiting_;
  Tasks writes_;
  const Task* running_ = nullptr;
  Instant started_;
  bool is_cut_short_ = false;
};

}  // namespace sluice::data::sqlite
