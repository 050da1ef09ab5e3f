#include <sluice/io/name_lookup.hpp>

#include <sluice/io/detail/uv.hpp>

#include <map>

namespace sluice::io {

/// Frees itself when libuv is done with it.
struct NameWaiter::Query {
  using Key = std::pair<std::string, std::uint16_t>;

  static std::map<Key, Query*>& under_way() {
    thread_local std::map<Key, Query*> queries;
    return queries;
  }

  static void on_done(uv_getaddrinfo_t* request, int status, addrinfo* first) {
    const std::unique_ptr<Query> query(static_cast<Query*>(request->data));
    const std::unique_ptr<addrinfo, void (*)(addrinfo*)> found(first, uv_freeaddrinfo);
    query->close();
    while (NameWaiter* waiter = query->waiters.pop_front())
      waiter->on_addresses(first, status < 0 ? uv_strerror(status) : "");
  }

  /// Whoever asks from now on gets another.
  void close() noexcept {
    if (std::exchange(is_open, false)) under_way().erase(key);
  }

  Key key;
  uv_getaddrinfo_t request{.data = this};
  detail::List<NameWaiter> waiters;
  bool is_open = true;
};

bool NameWaiter::look_up(const std::string& host, std::uint16_t port) {
  const auto [entry, is_new] = Query::under_way().try_emplace({host, port});
  if (is_new) {
    auto query = std::make_unique<Query>();
    query->key = entry->first;
    const addrinfo wanted{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    if (uv_getaddrinfo(Loop::current()->native(), &query->request, Query::on_done, host.c_str(),
                       std::to_string(port).c_str(), &wanted) < 0) {
      query->close();
      return false;
    }
    entry->second = query.release();
  }
  query_ = entry->second;
  query_->waiters.push_back(*this);
  return true;
}

void NameWaiter::stop_looking_up() noexcept {
  if (!linked()) return;
  unlink();
  if (!query_->waiters.empty() || !query_->is_open) return;
  query_->close();
  uv_cancel(reinterpret_cast<uv_req_t*>(&query_->request));
}

}  // namespace sluice::io
