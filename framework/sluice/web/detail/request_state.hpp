#pragma once

#include <sluice/http/exchange.hpp>
#include <sluice/http/limits.hpp>
#include <sluice/reactive/context.hpp>
#include <sluice/reactive/error.hpp>
#include <sluice/web/detail/path_pattern.hpp>
#include <sluice/web/detail/response_watcher.hpp>

#include <atomic>
#include <cstdint>
#include <memory>

namespace sluice::detail {

class ResponseStream;

/// What the requests on one loop share. It lasts as long as any of them.
struct Environment {
  std::shared_ptr<Mailbox> home;
  Limits limits;
  /// The bytes of bodies being collected, on all the server's loops.
  std::shared_ptr<std::atomic<std::size_t>> collected = std::make_shared<std::atomic<std::size_t>>(0);
  /// Whether the server has been told to stop.
  std::shared_ptr<std::atomic<bool>> stopping = std::make_shared<std::atomic<bool>>(false);

  // Touched only on the loop.

  /// A place for `owner` to keep state of its own for this loop. Null at first.
  std::shared_ptr<void>& local(const void* owner) {
    for (auto& [key, value] : locals) {
      if (key == owner) return value;
    }
    return locals.emplace_back(owner, nullptr).second;
  }
  std::vector<std::pair<const void*, std::shared_ptr<void>>> locals;

  /// Handlers that have not answered, whether or not their client is still there.
  std::size_t running_handlers = 0;
  Function<void()> on_handlers_finished;
};

/// What a request knows of the route that took it. Each loop has its own copy, so that no count is contended.
struct MatchedRoute final : Counted {
  PathPattern pattern;
  /// The Context that its handler runs under, which names it in the log.
  Context context;
  std::shared_ptr<Environment> environment;
};

struct RequestState final : Counted {
  RequestState(http::RequestHead&& request_head, http::Exchange& carrier, std::uint64_t number) noexcept
      : head(std::move(request_head)), id(number), exchange(&carrier) {}

  Environment& environment() const noexcept { return *route->environment; }

  /// The Context that the response is worked out under. For the loop only.
  const Context& context() const noexcept { return traced_context ? *traced_context : route->context; }

  const http::RequestHead head;
  const std::uint64_t id;
  Ref<const MatchedRoute> route;
  /// For a request that no route takes: a bit for each HttpMethod that its path does have.
  unsigned allowed_methods = 0;
  /// The 405, 406 or 415 of a route that names more of the path than the one that took the request.
  std::optional<Error> nearer_refusal;

  // Touched only on the loop.

  /// Null once the response has been handed over or the connection is gone.
  http::Exchange* exchange;
  /// The exchange while a streamed response is being sent, if the request's body had not been taken by then.
  http::Exchange* streaming_exchange = nullptr;
  /// A streamed body that has been subscribed, while its response is still on its way out through the filters.
  ResponseStream* opened_stream = nullptr;
  ResponseWatchers watchers;
  /// The route's Context with the request's TraceContext in it, once the tracing filter has run.
  std::optional<Context> traced_context;
  bool body_taken = false;
  bool answered = false;
};

/// Where a request really came from, as its trusted proxies tell it.
struct ClientOrigin {
  /// Its name among a request's attributes.
  static constexpr std::string_view key = "sluice.origin";

  io::Address address;
  std::string host;
  bool secure;
};

}  // namespace sluice::detail
