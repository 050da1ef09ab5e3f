#include <sluice/client/detail/default_tls.hpp>

#include <sluice/io/off_loop.hpp>
#include <sluice/reactive/mono_sources.hpp>
#include <sluice/reactive/scheduler.hpp>

#include <atomic>

namespace sluice::detail {
namespace {

constinit std::atomic<const io::TlsContext*> loaded_default_tls = nullptr;

io::TlsContext load_default_tls() {
  // Never destroyed, since calls may go on while the process exits.
  static const auto* const context = new io::TlsContext(io::TlsContext::for_client({}));
  loaded_default_tls = context;
  return *context;
}

}  // namespace

Mono<io::TlsContext> default_tls() {
  if (const io::TlsContext* context = loaded_default_tls) return mono::just(*context);
  return mono::from_callable([] { return load_default_tls(); }).subscribe_on(bounded_elastic());
}

void load_default_tls_early() noexcept {
  if (loaded_default_tls == nullptr) io::run_off_loop([] { load_default_tls(); });
}

}  // namespace sluice::detail
