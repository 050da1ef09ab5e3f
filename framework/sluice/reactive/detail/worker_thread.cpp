#include <sluice/reactive/detail/worker_thread.hpp>

#include <sluice/reactive/detail/mailbox.hpp>

#include <pthread.h>

namespace sluice::detail {

void name_this_thread(const std::string& name) { pthread_setname_np(pthread_self(), name.substr(0, 15).c_str()); }

void join_unless_on_a_worker(std::thread& thread) {
  if (this_thread.worker != nullptr) {
    thread.detach();
  } else {
    thread.join();
  }
}

WorkerThread::WorkerThread(std::string name)
    : thread_([state = state_, name = std::move(name)] {
        name_this_thread(name);
        this_thread.must_not_block = true;
        const Worker::Scope scope(state->worker);
        while (!state->stopping) {
          state->worker.wait();
          state->worker.take_turn();
        }
        state->worker.shut_down();
      }) {}

WorkerThread::~WorkerThread() {
  mailbox()->post([state = state_.get()] { state->stopping = true; });
  join_unless_on_a_worker(thread_);
}

}  // namespace sluice::detail
