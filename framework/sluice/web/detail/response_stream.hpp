#pragma once

#include <sluice/reactive/detail/worker.hpp>
#include <sluice/web/detail/read_ahead.hpp>
#include <sluice/web/detail/request_state.hpp>
#include <sluice/web/server_response.hpp>

namespace sluice::detail {

/// The subscriber at the end of a streamed body. It is subscribed before the head is sent, so that an early
/// error can still get its status. Once attached, it requests elements while the exchange has room.
class ResponseStream final : public Root, private Receiver, private http::Responder, private LiveStream {
 public:
  /// Told, once, whether the head may go out.
  class Opener {
   public:
    virtual void on_ready() noexcept = 0;
    virtual void on_failed(Error error) noexcept = 0;

   protected:
    ~Opener() = default;
  };

  /// Subscribes under the current Context, and becomes the request's `opened_stream` in place of any other.
  /// It is ready at the first element or the end; an event stream also at the end of this turn.
  static void open(Ref<RequestState> request, const StreamBody& body, http::StreamFormat format, Opener& opener);

  bool serves(const ResponseBody* body) const noexcept;

  /// Sends the head and what has been held back, takes over the request's watchers, and lets go of the request.
  void attach(http::Exchange& exchange, const http::ResponseHead& head, const ResponseParts& response) noexcept;

  /// Cancels the source, and aborts the exchange if attached.
  void stop() noexcept;

  ~ResponseStream() override;

 private:
  /// What is needed only until the stream is attached.
  struct Prelude;

  ResponseStream(const RequestState& request, const StreamBody& body, http::StreamFormat format) noexcept;

  void on_subscribe(StagePtr upstream) noexcept override;
  void on_next(Item item) noexcept override;
  void on_error(Error error) noexcept override;
  void on_complete() noexcept override;

  void on_room() noexcept override;
  void on_client_left() noexcept override { stop(); }
  void on_shutdown() noexcept override;
  void on_lost() noexcept override;
  void abandon() noexcept override { stop(); }
  void fail(Error error) noexcept override;

  bool is_event_stream() const noexcept { return encoder_.format() == http::StreamFormat::event_stream; }
  void announce_ready() noexcept;
  void request_next() noexcept;
  void keep_alive() noexcept;

  http::Exchange* exchange_ = nullptr;
  http::StreamEncoder encoder_;
  Upstream upstream_;
  std::unique_ptr<Prelude> prelude_;
  /// The request, kept only if the source may yet read its body.
  Ref<RequestState> unread_request_;
  ResponseWatchers watchers_;
  Outcome outcome_;
  const Context context_ = Context::current();
  const std::uint64_t request_id_;
  const Duration heartbeat_;
  Timer heartbeat_timer_{callback<&ResponseStream::keep_alive>(this)};
  Job resume_{callback<&ResponseStream::request_next>(this)};
  ReadAhead read_ahead_;
  bool end_mark_ = false;
  bool finish_on_shutdown_ = false;
};

}  // namespace sluice::detail
