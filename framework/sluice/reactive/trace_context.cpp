#include <sluice/reactive/trace_context.hpp>

#include <sluice/reactive/context.hpp>

namespace sluice {

const TraceContext* TraceContext::current() noexcept {
  try {
    return Context::current().find<TraceContext>(key);
  } catch (...) {
    return nullptr;
  }
}

}  // namespace sluice
