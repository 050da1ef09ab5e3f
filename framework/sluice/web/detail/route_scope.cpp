#include <sluice/web/detail/route_scope.hpp>

#include <sluice/web/detail/open_stream.hpp>
#include <sluice/web/detail/then_response.hpp>
#include <sluice/web/error_response.hpp>

#include <algorithm>

namespace sluice::detail {
namespace {

/// Whether `general` takes every error that `special` does, and more.
bool is_wider(const ErrorHandler& general, const ErrorHandler& special) {
  return general.catches_pointer(special.throw_pointer) && !special.catches_pointer(general.throw_pointer);
}

bool is_catch_all(const ErrorHandler& handler) {
  static const ErrorHandler status_errors{.throw_pointer = &throw_pointer_to<ResponseStatusException>,
                                          .catches_pointer = &catches_pointer_to<ResponseStatusException>};
  return is_wider(handler, status_errors);
}

}  // namespace

struct RouteScope::Recovery {
  struct Entry {
    ErrorHandler handler;
    bool catch_all;
  };

  /// Puts it after every entry but those that are wider.
  void add(const ErrorHandler& handler) {
    const auto wider = [&](const Entry& entry) { return is_wider(entry.handler, handler); };
    entries.insert(std::find_if(entries.begin(), entries.end(), wider), {handler, is_catch_all(handler)});
  }

  Mono<ServerResponse> respond(const Error& error, const ServerRequest& request) const {
    const auto* known = error.as<ResponseStatusException>();
    const bool is_routine = known != nullptr && known->status < 500;
    for (const Entry& entry : entries) {
      if ((is_routine && entry.catch_all) || !entry.handler.handles(error)) continue;
      // This becomes a response at once, so that no error handler further out gets to see it.
      return resume_response({"on_error"}, entry.handler.respond(error, request), [error, request](const Error& own) {
        const Error both(std::string("on_error failed with: ") + own.what() + "; it was handling: " + error.what());
        return error_response(both, request).build();
      });
    }
    return mono::error(error);
  }

  std::vector<Entry> entries;
};

RouteScope::RouteScope(const RouteScope& outer, const RouterParts& router) : RouteScope(outer) {
  for (const RankedFilter& added : router.filters) {
    const auto goes_inside = [&](const RankedFilter& filter) { return filter.precedence > added.precedence; };
    filters_.insert(std::find_if(filters_.begin(), filters_.end(), goes_inside), added);
  }
  if (router.error_handlers.empty()) return;
  auto recovery = std::make_shared<Recovery>();
  for (const ErrorHandler& handler : router.error_handlers) recovery->add(handler);
  if (outer.recovery_) {
    for (const Recovery::Entry& entry : outer.recovery_->entries) recovery->add(entry.handler);
  }
  recovery_ = std::move(recovery);
}

HandlerFunction RouteScope::wrap(HandlerFunction handler) const {
  if (filters_.empty() && !recovery_) return handler;
  HandlerFunction wrapped = recovering([handler = std::move(handler)](const ServerRequest& request) {
    return resolve_response(request, handler(request));
  });
  for (auto filter = filters_.rbegin(); filter != filters_.rend(); ++filter) {
    // Filters that jump the queue, such as tracing, only watch: without error handlers they are spared the stages.
    const bool resolves = recovery_ || filter->precedence >= 0;
    wrapped = recovering([around = filter->around, next = std::move(wrapped), resolves](const ServerRequest& request) {
      return resolves ? resolve_filtered_response(request, around(request, next)) : around(request, next);
    });
  }
  return wrapped;
}

HandlerFunction RouteScope::recovering(HandlerFunction handler) const {
  if (!recovery_) return handler;
  return [handler = std::move(handler), recovery = recovery_](const ServerRequest& request) {
    Mono<ServerResponse> result = handler(request);
    if (result.state().ready_value() != nullptr) return result;
    return resume_response({"on_error"}, std::move(result),
                           [recovery, request](const Error& error) { return recovery->respond(error, request); });
  };
}

}  // namespace sluice::detail
