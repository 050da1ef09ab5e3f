#include <sluice/web/serve.hpp>

#include <sluice/io/descriptor.hpp>
#include <sluice/web/detail/flags.hpp>
#include <sluice/web/server.hpp>
#include <sluice/web/service_log.hpp>

#include <semaphore.h>

#include <csignal>
#include <cstdio>

namespace sluice {
namespace {

sem_t stop_requested;

/// The handlers act once, so a second signal ends the process without waiting.
void catch_stop_signals() {
  sem_init(&stop_requested, 0, 0);
  struct sigaction action{};
  action.sa_handler = [](int) { sem_post(&stop_requested); };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  sigaction(SIGTERM, &action, nullptr);
  sigaction(SIGINT, &action, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
}

}  // namespace

int serve(int argc, char** argv, const RouterFunction& routes, ServerSettings settings) {
  if (const std::optional<int> status = detail::apply_flags(argc, argv, settings)) return *status;
  io::raise_descriptor_limit();
  catch_stop_signals();
  const ServiceLog log;
  try {
    const Server server = Server::start(routes, settings);
    std::printf("Listening on %s\n", server.url().c_str());
    std::fflush(stdout);
    while (sem_wait(&stop_requested) != 0) {
    }
    logging::info("stopping");
    return 0;
  } catch (const std::exception& failure) {
    logging::error(failure.what());
    return 1;
  }
}

}  // namespace sluice
