#include <sluice/web/detail/flags.hpp>

#include <CLI/CLI.hpp>

namespace sluice::detail {

std::optional<int> apply_flags(int argc, char** argv, ServerSettings& settings) {
  CLI::App app;
  app.option_defaults()->always_capture_default();
  app.add_option("--host", settings.host, "Address to listen on")->envname("SLUICE_HOST");
  app.add_option("--port", settings.port, "Port to listen on; 0 picks a free one")->envname("SLUICE_PORT");
  app.add_option("--threads", settings.threads, "Event loops; 0 means one per core")->envname("SLUICE_THREADS");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& stop) {
    return app.exit(stop);
  }
  return std::nullopt;
}

}  // namespace sluice::detail
