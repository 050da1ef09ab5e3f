#include <sluice/web/filters/authentication.hpp>

#include <sluice/http/base64.hpp>
#include <sluice/reactive/detail/timer.hpp>

namespace sluice::detail {
namespace {

std::optional<Credential> from_authorization(std::string_view header, const AuthenticationOptions& options) {
  const std::string_view scheme = http::take_until(header, ' ');
  const std::string_view token = http::trim(header);
  if (token.empty()) return std::nullopt;
  if (options.bearer && http::equals_ignoring_case(scheme, "bearer"))
    return Credential{Credential::Kind::bearer, {}, std::string(token)};
  if (!options.basic || !http::equals_ignoring_case(scheme, "basic")) return std::nullopt;
  const std::optional<std::string> pair = http::decode_base64(token);
  const std::size_t colon = pair ? pair->find(':') : std::string::npos;
  if (colon == std::string::npos) return std::nullopt;
  return Credential{Credential::Kind::basic, pair->substr(0, colon), pair->substr(colon + 1)};
}

std::optional<Credential> find_credential(const ServerRequest& request, const AuthenticationOptions& options) {
  if (auto credential = from_authorization(request.header("authorization").value_or(""), options)) return credential;
  const bool only_reads = http::is_get_or_head(request.method());
  if (auto token = only_reads && !options.query.empty() ? request.query_param(options.query) : std::nullopt;
      token && !token->empty()) {
    return Credential{Credential::Kind::query, {}, std::move(*token)};
  }
  if (auto token = options.cookie.empty() ? std::nullopt : request.cookie(options.cookie); token && !token->empty()) {
    return Credential{Credential::Kind::cookie, {}, std::move(*token)};
  }
  return std::nullopt;
}

Error unauthorized(const AuthenticationOptions& options, const char* reason) {
  if (options.realm.find_first_of("\"\\") != std::string::npos)
    throw std::invalid_argument("authenticate: the realm cannot hold a quote or backslash");
  ResponseStatusException refusal(401, reason);
  const std::string realm = " realm=\"" + options.realm + '"';
  if (options.basic) refusal.header("WWW-Authenticate", "Basic" + realm + ", charset=\"UTF-8\"");
  if (options.bearer || !options.basic) refusal.header("WWW-Authenticate", "Bearer" + realm);
  return refusal;
}

class ExpiryWatcher final : public ResponseWatcher {
 public:
  ExpiryWatcher(Instant deadline, Error expired) : deadline_(deadline), expired_(std::move(expired)) {}

  void on_stream(LiveStream& stream) noexcept override {
    stream_ = &stream;
    timer_.start_at(deadline_);
  }

 private:
  void expire() noexcept { stream_->fail(expired_); }

  const Instant deadline_;
  const Error expired_;
  LiveStream* stream_ = nullptr;
  Timer timer_{callback<&ExpiryWatcher::expire>(this)};
};

}  // namespace

StockFilter authentication_filter(AuthenticationOptions options,
                                  Function<Source(const ServerRequest&, Credential&)> admit) {
  if (!options.bearer && !options.basic && options.cookie.empty() && options.query.empty()) {
    throw std::invalid_argument("authenticate: name at least one place to find a credential");
  }
  const Error missing = unauthorized(options, "a credential is required");
  const Error refused = unauthorized(options, "the credential was not accepted");
  const Error expired = unauthorized(options, "the credential has expired");
  return {[=, options = std::move(options), admit = std::move(admit)](
              const ServerRequest& request, const HandlerFunction& next) -> Mono<ServerResponse> {
    std::optional<Credential> credential = find_credential(request, options);
    if (!credential) return mono::error(missing);
    return Mono<Admission>(admit(request, *credential))
        .switch_if_empty(mono::error(refused))
        .flat_map([next, expired](Admission admitted) -> Mono<ServerResponse> {
          constexpr std::chrono::years as_good_as_never(100);
          if (admitted.valid_for && *admitted.valid_for < as_good_as_never) {
            if (admitted.valid_for->count() <= 0) return mono::error(expired);
            const Instant deadline = now() + std::chrono::duration_cast<Duration>(*admitted.valid_for);
            watch_response(admitted.request.state(), std::make_unique<ExpiryWatcher>(deadline, expired));
          }
          return next(admitted.request);
        });
  }};
}

}  // namespace sluice::detail
