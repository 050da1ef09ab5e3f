#include <sluice/io/loop.hpp>

#include <sluice/io/descriptor.hpp>
#include <sluice/io/detail/uv.hpp>
#include <sluice/reactive/detail/dispatch.hpp>
#include <sluice/reactive/detail/mailbox.hpp>
#include <sluice/reactive/detail/worker_thread.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <mutex>
#include <thread>

namespace sluice::io {
namespace {

constinit thread_local Loop* current_loop = nullptr;

/// Makes a write to a closed socket fail with an error, without touching the process's signal handlers.
void block_sigpipe() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

/// libuv aborts rather than close descriptor 0, 1 or 2, and a socket that got one of those would be sent the log.
void fill_closed_standard_descriptors() {
  for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(standard, F_GETFD) >= 0) continue;
    Descriptor nothing(open("/dev/null", O_RDWR));
    if (nothing.get() <= STDERR_FILENO) nothing.release();
  }
}

}  // namespace

/// Only `turn` does any work. The other handles just keep the loop from sleeping too long.
struct Loop::Handles {
  void close() noexcept {
    for (uv_handle_t* handle : {as_handle(&turn), as_handle(&mail), as_handle(&busy), as_handle(&alarm)}) {
      uv_close(handle, nullptr);
    }
    // A second `quit` can stop this run too, before the close callbacks have all been called.
    while (uv_run(&loop, UV_RUN_DEFAULT) != 0) {
    }
    uv_loop_close(&loop);
  }

  uv_loop_t loop;
  uv_prepare_t turn;
  uv_async_t mail;
  uv_idle_t busy;
  uv_timer_t alarm;
  Instant alarm_deadline;
  std::array<char, std::size_t{64} * 1024> read_buffer;
  std::thread thread;
  std::once_flag joined;
};

Loop::Loop(std::string name) : handles_(std::make_unique_for_overwrite<Handles>()) {
  Handles& handles = *handles_;
  fill_closed_standard_descriptors();
  check_uv(uv_loop_init(&handles.loop), "cannot start an event loop");
  check_uv(uv_async_init(&handles.loop, &handles.mail, nullptr), "cannot start an event loop");
  uv_prepare_init(&handles.loop, &handles.turn);
  uv_idle_init(&handles.loop, &handles.busy);
  uv_timer_init(&handles.loop, &handles.alarm);
  handles.turn.data = this;
  uv_prepare_start(&handles.turn, [](uv_prepare_t* turn) { static_cast<Loop*>(turn->data)->before_poll(); });
  mailbox()->set_waker([&handles] { uv_async_send(&handles.mail); });
  try {
    handles.thread = std::thread([this, name = std::move(name)] {
      detail::name_this_thread(name);
      run();
    });
  } catch (...) {
    handles.close();
    throw;
  }
}

Loop::~Loop() {
  quit();
  join();
}

Loop* Loop::current() noexcept { return current_loop; }

void Loop::quit() {
  mailbox()->post([this] { uv_stop(native()); });
}

void Loop::join() {
  std::call_once(handles_->joined, [this] { handles_->thread.join(); });
}

uv_loop_s* Loop::native() noexcept { return &handles_->loop; }

std::span<char> Loop::read_buffer() noexcept { return handles_->read_buffer; }

void Loop::run() noexcept {
  block_sigpipe();
  current_loop = this;
  detail::this_thread.must_not_block = true;
  detail::this_thread.is_loop = true;
  const Scope scope(*this);
  uv_run(native(), UV_RUN_DEFAULT);
  shut_down();
  handles_->close();
}

void Loop::before_poll() noexcept {
  take_turn();
  detail::Dispatch::before_waiting();
  Handles& handles = *handles_;
  const Instant deadline = next_deadline();
  const bool alarm_is_set = deadline == handles.alarm_deadline && uv_is_active(as_handle(&handles.alarm)) != 0;
  const Duration wait = alarm_is_set || deadline == Instant::max() ? forever : deadline - now();
  if (has_ready_work() || wait <= Duration::zero()) {
    uv_idle_start(&handles.busy, [](uv_idle_t*) {});
    return;
  }
  uv_idle_stop(&handles.busy);
  if (wait == forever) return;
  handles.alarm_deadline = deadline;
  uv_update_time(native());
  uv_timer_start(&handles.alarm, [](uv_timer_t*) {}, std::chrono::ceil<std::chrono::milliseconds>(wait).count(), 0);
}

}  // namespace sluice::io
