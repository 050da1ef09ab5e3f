#pragma once

#include <sluice/http/body/decode.hpp>
#include <sluice/http/headers.hpp>

#include <memory>

namespace sluice {
class ClientRequest;
struct WebClientSettings;
}  // namespace sluice

namespace sluice::detail {

class ClientCall;

/// What the copies of a ClientResponse share, on any thread. When it goes, so does any body that is unread.
class ReceivedResponse final : public Counted {
 public:
  /// On the call's loop.
  ReceivedResponse(Ref<ClientCall> call, int code, HttpHeaders fields);
  ~ReceivedResponse() override;

  const ClientRequest& request() const noexcept;
  const WebClientSettings& settings() const noexcept;
  http::DecodeLimits limits() const noexcept;

  /// The body's bytes, after any gzip. They and the steps that decode them must be passed through `on_its_loop`.
  Source chunks(Site site) const;
  /// Runs those steps on the call's loop, and keeps this response for them.
  Source on_its_loop(Source steps) const;
  /// The same, with `blame` for their errors.
  Source decoded(Source steps) const;
  /// The decoders' errors are worded for a server, whose client would be shown them with their 4xx. This makes them
  /// the upstream's, and leaves any other alone.
  Error blame(Error error) const;
  /// A WebClientDecodingException.
  Error bad_body(std::string_view problem) const;
  /// The same, for a body that was to be an event stream.
  Error not_an_event_stream() const;
  /// Nothing unless an unfinished event is the only sign that this event stream was truncated.
  std::optional<Error> error_for_a_cut_event() const;
  /// A WebClientResponseException.
  Error status_error(int code, std::string body) const;

  const int status;
  HttpHeaders headers;
  /// Empty if there is none.
  std::string_view content_type;
  /// Of the body, or zero if that is not known.
  std::uint64_t declared_size = 0;
  bool is_event_stream = false;
  /// Whether the head shows that there is no body.
  bool is_empty = false;

 private:
  void read_headers();

  Ref<ClientCall> call_;
  const std::shared_ptr<Mailbox> home_;
  bool is_gzip_ = false;
};

}  // namespace sluice::detail
