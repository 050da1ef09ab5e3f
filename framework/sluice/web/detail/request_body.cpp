#include <sluice/web/detail/request_body.hpp>

#include <sluice/http/media.hpp>
#include <sluice/http/text.hpp>
#include <sluice/reactive/detail/dispatch.hpp>

namespace sluice::detail {
namespace {

class BodyCollector final : public Stage, private http::BodyReader {
 public:
  BodyCollector(Receiver& down, RequestState& request) noexcept : Stage(down), request_(request) {}
  ~BodyCollector() override { release(); }

  void request(Demand /*count*/) noexcept override {
    if (std::exchange(started_, true)) return;
    if (std::exchange(request_.body_taken, true)) {
      return fail(IllegalStateError("a request's body can be read only once; keep the value, or cache() the Mono"));
    }
    if (request_.head.body_size == 0) return on_body_end();
    if (request_.head.body_size > limits().max_body) return refuse_as_too_large();
    if (request_.exchange == nullptr) {
      return fail(ResponseStatusException(400, "the request is over, so its body can no longer be read"));
    }
    exchange_ = request_.exchange;
    exchange_->read_body(*this);
  }

 private:
  const Limits& limits() const noexcept { return request_.environment().limits; }

  void on_body(std::string_view bytes) noexcept override {
    if (bytes.size() > limits().max_body - body_.size()) return refuse_as_too_large();
    // Only bytes that have arrived count, so a declared length cannot tie memory up.
    counted_ += bytes.size();
    if (request_.environment().collected->fetch_add(bytes.size()) + bytes.size() > limits().max_collected) {
      return refuse(
          ResponseStatusException(503, "too many bodies are being received at once").header("Retry-After", "1"));
    }
    body_.append(bytes);
  }

  void on_body_end() noexcept override {
    exchange_ = nullptr;
    const Dispatch dispatch(context_);
    emit(Item::of(body_));
    release();
    complete();
  }

  void on_body_error(const ResponseStatusException& error) noexcept override {
    exchange_ = nullptr;
    refuse(error);
  }

  void on_cancel() noexcept override {
    if (exchange_ != nullptr) std::exchange(exchange_, nullptr)->abandon_body();
    release();
  }

  void refuse_as_too_large() noexcept {
    refuse(ResponseStatusException(413, "the body is larger than " + std::to_string(limits().max_body) + " bytes"));
  }

  void refuse(const ResponseStatusException& error) noexcept {
    on_cancel();
    const Dispatch dispatch(context_);
    fail(error);
  }

  void release() noexcept {
    if (counted_ > 0) *request_.environment().collected -= std::exchange(counted_, 0);
  }

  RequestState& request_;
  const Context context_ = Context::current();
  http::Exchange* exchange_ = nullptr;
  std::string body_;
  std::size_t counted_ = 0;
  bool started_ = false;
};

}  // namespace

Source collect_body(Site site, Ref<RequestState> request) {
  Source on_loop = make_source(site, [request](Receiver& down) { (new BodyCollector(down, *request))->open(); });
  return make_source(site, [request = std::move(request), on_loop = std::move(on_loop)](Receiver& down) {
    subscribe_at(request->environment().home, on_loop, down);
  });
}

Source collect_json_body(Site site, Ref<RequestState> request) {
  for (const HeaderField& field : request->head.headers()) {
    if (http::equals_ignoring_case(field.name, "content-type") && !media::is_json(field.value)) {
      return error_source(site, ResponseStatusException(415, "expected Content-Type application/json, not " +
                                                                 http::in_quotes(field.value)));
    }
    if (http::equals_ignoring_case(field.name, "content-encoding") &&
        !http::equals_ignoring_case(field.value, "identity")) {
      return error_source(site, ResponseStatusException(415, "a body with a Content-Encoding is not understood"));
    }
  }
  return collect_body(site, std::move(request));
}

Error bad_json_body(const json::ParseError& error, std::string_view body) {
  return ResponseStatusException(400, body.empty() ? "the body is missing: expected JSON" : error.what());
}

}  // namespace sluice::detail
