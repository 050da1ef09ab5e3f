#include <gateway/demo_upstream.hpp>
#include <gateway/routes.hpp>

struct GatewaySettings {
  std::string upstream;
  sluice::Duration upstream_timeout = std::chrono::seconds(3);

  static constexpr sluice::SettingHelp help[] = {
      {"upstream", "The service to call, as in http://localhost:9000; without one, a demo is started"},
      {"upstream_timeout", "How long each attempt to fetch an order or a customer may take"}};
};

int main(int argc, char** argv) {
  std::optional<sluice::Server> demo;
  return sluice::serve(argc, argv, [&demo](const GatewaySettings& settings) {
    if (settings.upstream.empty()) demo = sluice::Server::start(gateway::demo_upstream(), {.port = 0, .threads = 1});
    return gateway::routes({demo ? demo->url() : settings.upstream, settings.upstream_timeout});
  });
}
