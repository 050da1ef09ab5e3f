#include <sluice/io/name_lookup.hpp>

#include <sluice/reactive/allow_blocking.hpp>
#include <sluice/reactive/detail/mailbox.hpp>
#include <sluice/reactive/detail/worker_thread.hpp>

#include <netdb.h>

#include <deque>
#include <map>
#include <system_error>

namespace sluice::io {

struct NameWaiter::Ticket {
  std::shared_ptr<detail::Mailbox> home;
  /// Touched only at home. Null once it has stopped waiting.
  NameWaiter* waiter = nullptr;
};

/// A look-up cannot be interrupted, and takes many seconds if a name server is down. libuv runs only two at a time and
/// makes a closing loop wait for them, so each name gets a thread here, which nothing waits for.
class NameWaiter::Resolver {
 public:
  using Name = std::pair<std::string, std::uint16_t>;

  /// Never destroyed, since its threads may be at work while the process exits.
  static Resolver& shared() {
    static auto* const resolver = new Resolver;
    return *resolver;
  }

  bool ask(const Name& name, const std::shared_ptr<Ticket>& ticket) {
    const AllowBlocking never_held_for_long;
    const std::lock_guard lock(mutex_);
    if (!tickets_.contains(name)) {
      if (threads_ < most_threads) start_thread();
      if (threads_ == 0) return false;
      queue_.push_back(name);
    }
    tickets_[name].push_back(ticket);
    return true;
  }

 private:
  using Tickets = std::vector<std::weak_ptr<Ticket>>;

  static constexpr int most_threads = 64;

  void start_thread() {
    try {
      std::thread([this] { work(); }).detach();
      ++threads_;
    } catch (const std::system_error&) {
      return;  // The name waits for one of the threads that there are.
    }
  }

  void work() {
    detail::name_this_thread("sluice-lookup");
    std::unique_lock lock(mutex_);
    while (!queue_.empty()) {
      const auto entry = tickets_.find(queue_.front());
      queue_.pop_front();
      addrinfo* first = nullptr;
      int status = EAI_AGAIN;
      std::erase_if(entry->second, [](const auto& ticket) { return ticket.expired(); });
      if (!entry->second.empty()) {
        lock.unlock();
        const addrinfo wanted{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
        status = getaddrinfo(entry->first.first.c_str(), std::to_string(entry->first.second).c_str(), &wanted, &first);
        lock.lock();
      }
      const Tickets asked = std::move(tickets_.extract(entry).mapped());
      lock.unlock();
      answer(asked, status == 0 ? std::shared_ptr<addrinfo>(first, freeaddrinfo) : nullptr, gai_strerror(status));
      lock.lock();
    }
    --threads_;
  }

  static void answer(const Tickets& asked, const std::shared_ptr<addrinfo>& found, const char* failure) {
    for (const std::weak_ptr<Ticket>& each : asked) {
      const std::shared_ptr<Ticket> ticket = each.lock();
      if (!ticket) continue;
      ticket->home->post([each, found, failure] {
        const std::shared_ptr<Ticket> wanted = each.lock();
        NameWaiter* const waiter = wanted ? wanted->waiter : nullptr;
        if (waiter == nullptr) return;
        waiter->stop_looking_up();
        waiter->on_addresses(found.get(), failure);
      });
    }
  }

  std::mutex mutex_;
  /// For each name that is queued or being looked up.
  std::map<Name, Tickets> tickets_;
  std::deque<Name> queue_;
  int threads_ = 0;
};

bool NameWaiter::look_up(const std::string& host, std::uint16_t port) {
  ticket_ = std::make_shared<Ticket>(Ticket{detail::Worker::current().mailbox(), this});
  if (!Resolver::shared().ask({host, port}, ticket_)) stop_looking_up();
  return is_looking_up();
}

void NameWaiter::stop_looking_up() noexcept {
  if (is_looking_up()) std::exchange(ticket_, nullptr)->waiter = nullptr;
}

}  // namespace sluice::io
