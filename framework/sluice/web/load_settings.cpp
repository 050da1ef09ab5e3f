#include <sluice/web/load_settings.hpp>

#include <sluice/reactive/logging.hpp>
#include <sluice/web/detail/settings/loader.hpp>

#include <unistd.h>

#include <cstdio>

namespace sluice::detail {
namespace {

constexpr int bad_usage_status = 2;
constexpr std::size_t most_errors_shown = 20;

void print_settings_errors(const std::vector<std::string>& errors) {
  for (std::size_t i = 0; i < std::min(errors.size(), most_errors_shown); ++i) {
    std::fprintf(stderr, "%s\n", logging::to_text({.message = errors[i]}).c_str());
  }
  if (errors.size() > most_errors_shown) std::fprintf(stderr, "and %zu more\n", errors.size() - most_errors_shown);
  std::fputs("Run with --help to see every setting.\n", stderr);
}

}  // namespace

std::optional<int> load_settings(int argc, char** argv, const std::vector<SettingsTarget>& targets,
                                 std::vector<std::string>& warnings) {
  SettingSources sources{.arguments = {argv, argv + argc}};
  for (char** entry = environ; *entry != nullptr; ++entry) sources.environment.emplace_back(*entry);
  SettingsReport report = fill_settings(targets, sources);
  warnings = std::move(report.warnings);
  if (!report.help.empty()) {
    std::fputs(report.help.c_str(), stdout);
    return 0;
  }
  if (report.errors.empty()) return std::nullopt;
  print_settings_errors(report.errors);
  return bad_usage_status;
}

std::optional<int> load_settings(int argc, char** argv, const std::vector<SettingsTarget>& targets) {
  std::vector<std::string> warnings;
  const std::optional<int> status = load_settings(argc, argv, targets, warnings);
  for (const std::string& warning : warnings) logging::warning(warning);
  return status;
}

}  // namespace sluice::detail
