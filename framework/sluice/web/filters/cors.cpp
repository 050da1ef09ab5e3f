#include <sluice/web/filters/cors.hpp>

#include <sluice/http/text.hpp>

#include <algorithm>

namespace sluice {
namespace {

/// An origin as browsers send it: in lower case, with no trailing slash or default port.
std::string canonical_origin(std::string_view given) {
  std::string origin(http::trim(given));
  std::transform(origin.begin(), origin.end(), origin.begin(), http::to_lower);
  if (origin.ends_with('/')) origin.pop_back();
  if (origin == "*" || origin == "null") return origin;
  const std::size_t scheme_end = origin.find("://");
  std::string_view host =
      std::string_view(origin).substr(scheme_end == std::string::npos ? origin.size() : scheme_end + 3);
  if (host.starts_with("*.")) host.remove_prefix(2);
  if (host.empty() || host.contains('*') || !http::is_valid_host(host)) {
    throw std::invalid_argument("cors: " + http::in_quotes(given) + " is not an origin such as https://shop.example");
  }
  if ((origin.starts_with("http:") && origin.ends_with(":80")) ||
      (origin.starts_with("https:") && origin.ends_with(":443"))) {
    origin.erase(origin.rfind(':'));
  }
  return origin;
}

bool origin_matches(std::string_view pattern, std::string_view origin) {
  const std::size_t star = pattern.find('*');
  if (star == std::string_view::npos) return pattern == origin;
  if (pattern == "*") return true;
  const std::string_view before = pattern.substr(0, star);
  const std::string_view after = pattern.substr(star + 1);
  static constexpr http::CharacterSet label_characters("-._");
  return origin.size() >= pattern.size() && origin.starts_with(before) && origin.ends_with(after) &&
         label_characters.contains_all(origin.substr(star, origin.size() - before.size() - after.size()));
}

class CorsPolicy {
 public:
  explicit CorsPolicy(CorsOptions options) : options_(std::move(options)) {
    for (std::string& origin : options_.origins) origin = canonical_origin(origin);
    any_origin_ = std::count(options_.origins.begin(), options_.origins.end(), "*") > 0;
    if (any_origin_ && options_.credentials) {
      throw std::invalid_argument(
          "cors: credentials with the origin * would let every site act as your users; list the origins");
    }
    for (const HttpMethod method : options_.methods) methods_.append(methods_.empty() ? "" : ", ").append(name(method));
    if (options_.credentials) granted_.add("Access-Control-Allow-Credentials", "true");
    for (const std::string& header : options_.expose_headers) granted_.add("Access-Control-Expose-Headers", header);
  }

  bool allows(std::string_view origin) const {
    return std::any_of(options_.origins.begin(), options_.origins.end(),
                       [origin](const std::string& pattern) { return origin_matches(pattern, origin); });
  }

  void grant(std::string_view origin, HttpHeaders& headers) const {
    headers.set("Access-Control-Allow-Origin", any_origin_ ? "*" : origin);
    for (const HeaderField& field : granted_.view()) headers.remove(field.name);
    for (const HeaderField& field : granted_.view()) headers.add(field.name, field.value);
  }

  Mono<ServerResponse> preflight(const ServerRequest& request, std::string_view origin, std::string_view method) const {
    const auto refuse = [](const std::string& what) {
      return mono::error(ResponseStatusException(403, "CORS does not allow " + what).header("Vary", "Origin"));
    };
    if (!allows(origin)) return refuse("the origin " + http::in_quotes(origin));
    if (!http::has_token(methods_, method)) return refuse("the method " + http::in_quotes(method));
    const std::string wanted = request.headers().joined("access-control-request-headers");
    for (std::string_view rest = wanted; !rest.empty();) {
      const std::string_view header = http::take_item(rest, ',');
      if (!allows_header(header)) return refuse("the header " + http::in_quotes(header));
    }
    ServerResponse response = ServerResponse::no_content();
    grant(origin, response.edit().head.headers);
    if (!wanted.empty()) response.header("Access-Control-Allow-Headers", wanted);
    return response.header("Access-Control-Allow-Methods", methods_)
        .header("Access-Control-Max-Age", std::to_string(options_.max_age.count()))
        .header("Vary", "Origin, Access-Control-Request-Method, Access-Control-Request-Headers")
        .build();
  }

 private:
  bool allows_header(std::string_view header) const {
    const auto names_it = [header](const std::string& allowed) {
      return allowed == "*" || http::equals_ignoring_case(allowed, header);
    };
    // An EventSource adds this one by itself when it reconnects.
    return header.empty() || options_.headers.empty() || names_it("last-event-id") ||
           std::any_of(options_.headers.begin(), options_.headers.end(), names_it);
  }

  CorsOptions options_;
  bool any_origin_ = false;
  std::string methods_;
  HttpHeaders granted_;
};

class CorsWatcher final : public detail::ResponseWatcher {
 public:
  CorsWatcher(std::shared_ptr<const CorsPolicy> policy, std::string_view allowed_origin)
      : policy_(std::move(policy)), origin_(allowed_origin) {}

  void on_head(http::ResponseHead& head) noexcept override {
    // Even with no Origin, or a cache could hand this answer to a page that needs the headers.
    head.headers.add("Vary", "Origin");
    if (policy_) policy_->grant(origin_, head.headers);
  }

 private:
  const std::shared_ptr<const CorsPolicy> policy_;
  const std::string origin_;
};

}  // namespace

StockFilter cors(CorsOptions options) {
  auto around = [policy = std::make_shared<const CorsPolicy>(std::move(options))](const ServerRequest& request,
                                                                                  const HandlerFunction& next) {
    const auto origin = request.header("origin");
    if (origin && request.method() == HttpMethod::OPTIONS) {
      if (const auto method = request.header("access-control-request-method"))
        return policy->preflight(request, *origin, *method);
    }
    const bool allowed = origin && policy->allows(*origin);
    detail::watch_response(request.state(), allowed ? std::make_unique<CorsWatcher>(policy, *origin)
                                                    : std::make_unique<CorsWatcher>(nullptr, ""));
    return next(request);
  };
  return {std::move(around), StockFilter::cross_origin};
}

}  // namespace sluice
