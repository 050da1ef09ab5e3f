#include <sluice/client/detail/received_response.hpp>

#include <sluice/client/detail/client_call.hpp>
#include <sluice/client/errors.hpp>
#include <sluice/http/body/gunzip.hpp>
#include <sluice/http/text.hpp>
#include <sluice/reactive/detail/mailbox.hpp>
#include <sluice/reactive/detail/worker.hpp>
#include <sluice/reactive/operators/hop.hpp>

#include <charconv>

namespace sluice::detail {
namespace {

class BlameUpstreamStage final : public Operator {
 public:
  BlameUpstreamStage(Receiver& down, const ReceivedResponse* response) noexcept
      : Operator(down), response_(*response) {}

  void on_error(Error error) noexcept override { fail(response_.blame(std::move(error))); }

 private:
  const ReceivedResponse& response_;
};

}  // namespace

ReceivedResponse::ReceivedResponse(Ref<ClientCall> call, int code, HttpHeaders fields)
    : status(code), headers(std::move(fields)), call_(std::move(call)), home_(Worker::current().mailbox()) {
  is_empty = !http::may_have_body(status) || request().method() == HttpMethod::HEAD;
  read_headers();
  is_event_stream = media::is(content_type, media::event_stream);
}

ReceivedResponse::~ReceivedResponse() {
  // A loop that takes no more mail has ended its calls.
  if (!home_->is_current()) {
    home_->post([call = std::move(call_)] { call->cancel(); });
    return;
  }
  call_->cancel();
  Worker::current().retire(std::move(call_));
}

void ReceivedResponse::read_headers() {
  std::size_t codings = 0;
  for (const HeaderField& field : headers.view()) {
    if (http::equals_ignoring_case(field.name, "content-type")) {
      content_type = field.value;
    } else if (http::equals_ignoring_case(field.name, "content-length")) {
      std::from_chars(field.value.data(), field.value.data() + field.value.size(), declared_size);
      is_empty = is_empty || declared_size == 0;
    } else if (http::equals_ignoring_case(field.name, "content-encoding")) {
      is_gzip_ = ++codings == 1 && http::has_token("gzip,x-gzip", field.value);
    }
  }
  is_gzip_ = is_gzip_ && settings().gzip && !is_empty && status != 206;
  if (is_gzip_ || is_empty) declared_size = 0;
  if (!is_gzip_) return;
  // They describe bytes that the caller never sees, and would be wrong in a response that relays the body.
  headers.remove("content-encoding").remove("content-length");
  content_type = headers.view().find("content-type").value_or("");
}

const ClientRequest& ReceivedResponse::request() const noexcept { return call_->prepared().request; }

const WebClientSettings& ReceivedResponse::settings() const noexcept { return call_->prepared().client->settings; }

http::DecodeLimits ReceivedResponse::limits() const noexcept {
  return {.max_element = settings().max_body, .max_json_depth = settings().max_json_depth};
}

Source ReceivedResponse::chunks(Site site) const {
  Source raw = make_source(site, [self = Ref<const ReceivedResponse>::share(this)](Receiver& down) {
    self->call_->inbox().subscribe(down);
  });
  return is_gzip_ ? http::gunzip(site, std::move(raw)) : std::move(raw);
}

Source ReceivedResponse::on_its_loop(Source steps) const {
  return make_source({nullptr}, [self = Ref<const ReceivedResponse>::share(this),
                                 steps = std::move(steps)](Receiver& down) { subscribe_at(self->home_, steps, down); });
}

Source ReceivedResponse::decoded(Source steps) const {
  return on_its_loop(make_operator<BlameUpstreamStage>({nullptr}, std::move(steps), this));
}

Error ReceivedResponse::blame(Error error) const {
  if (const auto* event = error.as<http::FailureEvent>()) return status_error(event->status, event->document);
  const bool is_from_decoder = error.is<ResponseStatusException>() || error.is<json::ParseError>();
  return is_from_decoder ? bad_body(error.what()) : std::move(error);
}

Error ReceivedResponse::bad_body(std::string_view problem) const {
  return WebClientDecodingException(request().describe().append(": cannot read the response: ").append(problem));
}

Error ReceivedResponse::not_an_event_stream() const {
  return bad_body("its type is " + http::in_quotes(content_type) + ", not text/event-stream");
}

std::optional<Error> ReceivedResponse::error_for_a_cut_event() const {
  if (!is_event_stream || !call_->ends_at_close()) return std::nullopt;
  return Error(WebClientRequestException(WebClientRequestException::Kind::broken,
                                         request().describe().append(": the connection closed inside an event")));
}

Error ReceivedResponse::status_error(int code, std::string body) const {
  const std::string_view phrase = http::reason_phrase(code);
  std::string message = request().describe().append(": the server answered ").append(std::to_string(code));
  return WebClientResponseException(message.append(phrase.empty() ? "" : " ").append(phrase), code, headers,
                                    std::move(body));
}

}  // namespace sluice::detail
