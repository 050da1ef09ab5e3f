#include <sluice/client/detail/status_rules.hpp>

#include <sluice/reactive/operators/defer.hpp>

namespace sluice::detail {

ResponseReader with_status_rules(Site site, std::vector<StatusRule> rules, ResponseReader read) {
  return [site, rules = std::move(rules), read = std::move(read)](const ClientResponse& response) {
    for (const StatusRule& rule : rules) {
      if (!rule.matches(response.status_code())) continue;
      return switch_if_empty(site, rule.respond(response),
                             defer_source(site, [read, response] { return read(response); }));
    }
    return response.status_code() >= 400 ? response.create_error<void>(site.where).source() : read(response);
  };
}

}  // namespace sluice::detail
