#include <sluice/web/detail/request_body.hpp>

#include <sluice/http/body/form_decoder.hpp>
#include <sluice/http/media.hpp>
#include <sluice/http/text.hpp>
#include <sluice/reactive/detail/dispatch.hpp>

namespace sluice::detail {
namespace {

/// The one reader of request bodies: every way to decode one is an operator after it.
class BodyChunks final : public Stage, private http::BodyReader {
 public:
  BodyChunks(Receiver& down, RequestState& request, std::uint64_t max_size) noexcept
      : Stage(down), request_(request), max_size_(max_size) {}

  void request(Demand count) noexcept override {
    demand_ = add_demand(demand_, count);
    if (!std::exchange(started_, true)) return start();
    if (std::exchange(paused_, false)) exchange_->read_body(*this);
  }

 private:
  void start() noexcept {
    if (std::exchange(request_.body_taken, true)) {
      return fail(IllegalStateError("a request's body can be read only once; keep the value, or cache() the Mono"));
    }
    if (request_.head.body_size == 0) return complete();
    if (request_.head.body_size > max_size_) return fail(http::too_large("the body", max_size_));
    exchange_ = request_.exchange != nullptr ? request_.exchange : request_.streaming_exchange;
    if (exchange_ == nullptr) {
      return fail(ResponseStatusException(400, "the request is over, so its body can no longer be read"));
    }
    exchange_->read_body(*this);
  }

  void on_body(std::string_view bytes) noexcept override {
    const Dispatch dispatch(context_);
    use_one(demand_);
    emit(Item::of(bytes));
    if (demand_ > 0 || done()) return;
    paused_ = true;
    exchange_->pause_body();
  }

  void on_body_end() noexcept override {
    const Dispatch dispatch(context_);
    complete();
  }

  void on_body_error(const ResponseStatusException& error) noexcept override {
    const Dispatch dispatch(context_);
    fail(error);
  }

  void on_cancel() noexcept override {
    if (exchange_ != nullptr) exchange_->abandon_body();
  }

  RequestState& request_;
  const std::uint64_t max_size_;
  const Context context_ = Context::current();
  http::Exchange* exchange_ = nullptr;
  Demand demand_ = 0;
  bool started_ = false;
  bool paused_ = false;
};

}  // namespace

Source body_chunks(Site site, Ref<RequestState> request, std::uint64_t max_size) {
  return make_source(site, [request = std::move(request), max_size](Receiver& down) {
    (new BodyChunks(down, *request, max_size))->open();
  });
}

Source on_request_loop(Site site, Ref<RequestState> request, Source source) {
  return make_source(site, [request = std::move(request), source = std::move(source)](Receiver& down) {
    subscribe_at(request->environment().home, source, down);
  });
}

http::DecodeLimits decode_limits(const RequestState& request) noexcept {
  const Environment& environment = request.environment();
  const Limits& limits = environment.limits;
  return {limits.max_body, limits.max_json_depth, environment.collected.get(), limits.max_collected};
}

std::string_view body_type(const RequestState& request) noexcept {
  return request.head.headers().find("content-type").value_or("");
}

std::optional<Error> refuse_unreadable(const RequestState& request, bool type_is_known, std::string_view expected) {
  if (!type_is_known) {
    return ResponseStatusException(
        415, "expected Content-Type " + std::string(expected) + ", not " + http::in_quotes(body_type(request)));
  }
  const std::optional<std::string_view> coding = request.head.headers().find("content-encoding");
  if (!coding || http::equals_ignoring_case(*coding, "identity")) return std::nullopt;
  return ResponseStatusException(415, "a body with a Content-Encoding is not understood");
}

Source collect_body(Site site, Ref<RequestState> request) {
  const http::DecodeLimits limits = decode_limits(*request);
  Source whole = http::decode_whole(site, body_chunks(site, request, limits.max_element), limits);
  return on_request_loop(site, std::move(request), std::move(whole));
}

Source collect_json_body(Site site, Ref<RequestState> request) {
  const std::string_view type = body_type(*request);
  if (auto refusal = refuse_unreadable(*request, type.empty() || media::is_json(type), media::json)) {
    return error_source(site, *std::move(refusal));
  }
  return collect_body(site, std::move(request));
}

Source collect_form(Site site, Ref<RequestState> request) {
  const std::string_view type = body_type(*request);
  const bool known = type.empty() || media::is(type, media::form) || media::is(type, media::multipart_form);
  if (auto refusal = refuse_unreadable(*request, known, "application/x-www-form-urlencoded or multipart/form-data")) {
    return error_source(site, *std::move(refusal));
  }
  const Limits& limits = request->environment().limits;
  Source form = http::decode_with(
      site, body_chunks(site, request, limits.max_body),
      [type, &limits] { return std::make_unique<http::FormDecoder>(type, limits); }, decode_limits(*request));
  return on_request_loop(site, std::move(request), std::move(form));
}

Error bad_json_body(const json::ParseError& error, std::string_view body) {
  if (body.empty()) return ResponseStatusException({FieldError{"body", "is missing: expected JSON"}});
  const std::string_view field = error.path().empty() ? "body" : error.path();
  return ResponseStatusException({FieldError{std::string(field), std::string(error.reason())}});
}

}  // namespace sluice::detail
