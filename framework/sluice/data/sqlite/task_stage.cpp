#include <sluice/data/sqlite/task_stage.hpp>

#include <sluice/data/detail/row_block.hpp>
#include <sluice/reactive/detail/dispatch.hpp>
#include <sluice/reactive/detail/draining.hpp>
#include <sluice/reactive/detail/worker.hpp>

namespace sluice::data::sqlite {
namespace {

class TaskStage final : public Draining<Stage> {
 public:
  TaskStage(Receiver& down, Ref<Task> task) noexcept : Draining(down), task_(std::move(task)) {}

  void start() noexcept {
    task_->home = Worker::current().mailbox();
    task_->on_reply = callback<&TaskStage::on_reply>(this);
    // Before anything downstream runs, so that a transaction's requests keep the order of their calls.
    send_task();
    open();
  }

 private:
  void send_task() noexcept {
    lane_ = task_->lane;
    lane_->add(task_);
    wake_.schedule_at_end_of_turn();
  }

  void wake_lane() noexcept { lane_->wake(); }

  void on_reply() noexcept {
    const Dispatch dispatch(context_);
    has_reply_ = true;
    drain();
  }

  void pump() noexcept override {
    while (emit_rows()) {
      if (current_.is_last) return finish();
      if (!std::exchange(has_reply_, false)) return;
      take_reply();
    }
  }

  void take_reply() noexcept {
    current_ = std::move(task_->reply);
    next_row_ = current_.rows.data();
    if (current_.columns) cells_.resize(current_.columns->names.size());
    if (current_.is_last) return;
    task_->state = Task::State::away;
    send_task();
  }

  /// Returns whether none is left, and the subscriber is still there.
  bool emit_rows() noexcept {
    const char* const end = current_.rows.data() + current_.rows.size();
    Row row{current_.columns.get(), cells_.data()};
    while (next_row_ != end) {
      if (!may_produce()) return false;
      const char* at = next_row_;
      for (Cell& cell : cells_) at = take_cell(at, cell);
      next_row_ = at;
      emit(Item::of(row));
    }
    return !done();
  }

  void finish() noexcept {
    if (current_.count && !claim()) return;
    leave_task();
    if (current_.count) emit(Item::of(*current_.count));
    if (current_.error) return fail(*current_.error);
    complete();
  }

  void on_cancel() noexcept override {
    const bool was_resting = task_->state.exchange(Task::State::cancelled) == Task::State::resting;
    if (was_resting) send_task();
    leave_task();
  }

  /// This stage may be gone by the end of the turn.
  void leave_task() noexcept {
    task_->on_reply = {};
    if (!wake_.linked()) return;
    wake_.stop();
    wake_lane();
  }

  const Ref<Task> task_;
  const Context context_ = Context::current();
  Lane* lane_ = nullptr;
  Job wake_{callback<&TaskStage::wake_lane>(this)};
  Reply current_;
  const char* next_row_ = nullptr;
  std::vector<Cell, pool::Allocator<Cell>> cells_;
  bool has_reply_ = false;
};

}  // namespace

void subscribe_to_task(Ref<Task> task, Receiver& down) noexcept { (new TaskStage(down, std::move(task)))->start(); }

}  // namespace sluice::data::sqlite
