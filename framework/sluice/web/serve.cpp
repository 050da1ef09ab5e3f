#include <sluice/web/serve.hpp>

#include <sluice/io/descriptor.hpp>
#include <sluice/io/heap.hpp>
#include <sluice/web/server.hpp>
#include <sluice/web/service_log.hpp>

#include <semaphore.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <ctime>

namespace sluice {
namespace {

sem_t stop_requested;

void set_stop_signals(void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(SIGTERM, &action, nullptr);
  sigaction(SIGINT, &action, nullptr);
}

/// The handler acts once, so a second signal ends the process without waiting.
void catch_stop_signals() {
  sem_init(&stop_requested, 0, 0);
  set_stop_signals([](int) {
    set_stop_signals(SIG_DFL);
    sem_post(&stop_requested);
  });
}

bool is_stop_requested_within(std::time_t seconds) {
  const timespec deadline{.tv_sec = std::time(nullptr) + seconds};
  return TEMP_FAILURE_RETRY(sem_timedwait(&stop_requested, &deadline)) == 0;
}

void run_until_signalled(const Application& application, const ServerSettings& settings) {
  catch_stop_signals();
  const Server server = Server::start(application, settings);
  std::printf("Listening on %s\n", server.url().c_str());
  std::fflush(stdout);
  while (!is_stop_requested_within(10)) io::return_surplus_memory();
  logging::info("stopping");
}

}  // namespace

int serve(int argc, char** argv, const Application& application, ServerSettings defaults) {
  return detail::serve_with(argc, argv, {}, [&] { return application; }, std::move(defaults));
}

int detail::serve_with(int argc, char** argv, const Function<SettingsTarget()>& app_settings,
                       const Function<Application()>& make_application, ServerSettings settings) {
  io::keep_freed_memory();
  std::optional<ServiceLog> log;
  try {
    std::vector<SettingsTarget> targets = {settings_target(settings)};
    if (app_settings) targets.push_back(app_settings());
    std::vector<std::string> warnings;
    const std::optional<int> status = load_settings(argc, argv, targets, warnings);
    log.emplace(settings.log);
    for (const std::string& warning : warnings) logging::warning(warning);
    if (status) return *status;

    io::raise_descriptor_limit();
    std::signal(SIGPIPE, SIG_IGN);
    run_until_signalled(make_application(), settings);
    return 0;
  } catch (const std::exception& failure) {
    logging::error(failure.what());
    return 1;
  }
}

}  // namespace sluice
