#include <sluice/web/detail/settings/server_settings.hpp>

#include <sluice/web/detail/settings/describe.hpp>

namespace sluice::detail {
namespace {

constexpr SettingHelp server_help[] = {
    {"host", "Address to listen on; 0.0.0.0 or :: for all"},
    {"port", "Port to listen on; 0 picks a free one"},
    {"threads", "Event loops; 0 means one per core"},
    {"drain_delay", "Time to keep serving, not ready, when told to stop"},
    {"log.level", "The least that is logged"},
    {"log.format", "How lines are written"},
    {"tls.certificate", "PEM file with the certificate and its chain; turns TLS on"},
    {"tls.key", "PEM file with its private key"},
    {"tls.client_ca", "PEM file of authorities; clients must show a certificate from one"},
    {"tls.reload_interval", "How often those files are read again"},
    {"limits.max_target", "A request's path and query"},
    {"limits.max_head", "A request's line and headers"},
    {"limits.max_body", "A collected body, or one element of a stream"},
    {"limits.max_collected", "All bodies being collected at once"},
    {"limits.max_form_fields", "Fields in a form, or parts in a multipart body"},
    {"limits.max_part_head", "The headers of one multipart part"},
    {"limits.max_json_depth", "Nesting in a JSON body"},
    {"limits.max_connections", "Open connections; more wait"},
    {"limits.max_streams", "Requests at once on an HTTP/2 connection"},
    {"limits.head_timeout", "For a request's headers to arrive"},
    {"limits.body_timeout", "Silence while a body is being read"},
    {"limits.idle_timeout", "A connection between requests"},
    {"limits.write_timeout", "A client that takes nothing it is sent"},
    {"limits.heartbeat", "Silence on an event stream before a comment"},
    {"limits.abandoned_timeout", "For a handler to finish once its client has left"},
    {"limits.shutdown_timeout", "For requests and tasks to finish when stopping"},
};

constexpr std::string_view settings_in_bytes[] = {"limits.max_target", "limits.max_head", "limits.max_body",
                                                  "limits.max_collected", "limits.max_part_head"};

}  // namespace

SettingsTarget settings_target(ServerSettings& settings) {
  Setting root = describe_setting(settings);
  root.add_help(server_help);
  for (const std::string_view name : settings_in_bytes) {
    Setting& size = *root.find(name);
    size.placeholder = "SIZE";
    if (const auto bytes = parse_number<std::int64_t>(size.initial)) size.initial = format_size(*bytes);
  }
  return {std::move(root), [&settings] { return check_server_settings(settings); }};
}

std::vector<FieldError> check_server_settings(const ServerSettings& settings) {
  std::vector<FieldError> errors;
  const auto require = [&](bool holds, const char* name, const char* message) {
    if (!holds) errors.push_back({name, message});
  };
  const auto require_time = [&](Duration time, const char* name) {
    require(time > Duration::zero(), name, "must be more than zero; use forever to turn it off");
  };
  const auto require_head_size = [&](std::size_t size, const char* name) {
    require(size >= 1 && size <= std::size_t{1} << 30, name, "must be from 1B to 1GiB");
  };
  const Limits& limits = settings.limits;
  require(!settings.host.empty(), "host", "must not be empty; 0.0.0.0 is every interface");
  require(settings.threads <= 1024, "threads", "must be at most 1024");
  require(settings.drain_delay != forever, "drain_delay", "must have an end");
  require_head_size(limits.max_target, "limits.max_target");
  require_head_size(limits.max_head, "limits.max_head");
  require(limits.max_json_depth >= 1 && limits.max_json_depth <= 1024, "limits.max_json_depth",
          "must be from 1 to 1024");
  require(limits.max_connections >= 1, "limits.max_connections", "must be at least 1");
  require(limits.max_streams >= 1 && limits.max_streams <= 100'000, "limits.max_streams", "must be from 1 to 100000");
  const TlsSettings& tls = settings.tls;
  require(!tls.certificate.empty() || (tls.key.empty() && tls.client_ca.empty()), "tls.certificate",
          "is needed with tls.key or tls.client_ca");
  require_time(tls.reload_interval, "tls.reload_interval");
  require_time(limits.head_timeout, "limits.head_timeout");
  require_time(limits.body_timeout, "limits.body_timeout");
  require_time(limits.idle_timeout, "limits.idle_timeout");
  require_time(limits.write_timeout, "limits.write_timeout");
  require_time(limits.heartbeat, "limits.heartbeat");
  return errors;
}

}  // namespace sluice::detail
