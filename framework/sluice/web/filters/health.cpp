#include <sluice/web/filters/health.hpp>

#include <sluice/reactive/logging.hpp>

#include <map>

namespace sluice {
namespace {

struct HealthReport {
  std::string status;
  std::map<std::string, std::string> checks;
};

using Verdict = std::pair<std::string, bool>;

Mono<ServerResponse> health_response(std::string_view status, std::map<std::string, std::string> checks = {}) {
  return ServerResponse::status(status == "UP" ? 200 : 503)
      .header("Cache-Control", "no-store")
      .body(HealthReport{std::string(status), std::move(checks)});
}

Mono<Verdict> run_check(const HealthCheck& check, Duration timeout) {
  return check.result.timeout(timeout)
      .do_on_error([name = check.name](const Error& error) {
        logging::warning("a health check failed", {{"check", name}, {"error", error.what()}});
      })
      .on_error_return(false)
      .default_if_empty(false)
      .map([name = check.name](bool up) { return Verdict(name, up); });
}

Mono<ServerResponse> report_verdicts(std::vector<Verdict> verdicts) {
  bool all_up = true;
  std::map<std::string, std::string> checks;
  for (const auto& [name, up] : verdicts) {
    checks[name] = up ? "UP" : "DOWN";
    all_up = all_up && up;
  }
  return health_response(all_up ? "UP" : "DOWN", std::move(checks));
}

}  // namespace

RouterFunction health(HealthOptions options) {
  const Mono<ServerResponse> readiness =
      flux::from_iterable(std::move(options.checks))
          .flat_map([timeout = options.timeout](HealthCheck check) { return run_check(check, timeout); })
          .collect_list()
          .flat_map(&report_verdicts);
  return route()
      .GET(options.prefix + "/live", [] { return health_response("UP"); })
      .GET(options.prefix + "/ready", [readiness](const ServerRequest& request) {
        return *request.state()->environment().stopping ? health_response("STOPPING") : readiness;
      });
}

}  // namespace sluice
