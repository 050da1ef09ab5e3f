#pragma once

#include <sluice/client/client_request.hpp>
#include <sluice/http/client_connection.hpp>
#include <sluice/reactive/detail/stage.hpp>
#include <sluice/reactive/detail/timer.hpp>

namespace sluice::detail {

/// Writes a request's body into an exchange as there is room. Its owner frees it through `Worker::retire`.
class Upload final : public Pooled, private Receiver {
 public:
  class Listener {
   public:
    /// It is the server's turn: to take what is waiting, or to answer.
    virtual void on_awaiting_server() noexcept = 0;
    virtual void on_upload_failed(Error error) noexcept = 0;

   protected:
    ~Listener() = default;
  };

  /// The request has a body, and must last until `stop`. Throws if its elements cannot be sent as its type.
  Upload(const ClientRequest& request, std::optional<std::uint64_t> size, Listener& listener);

  void begin(http::ClientExchange& exchange) noexcept;
  // In the next turn, under the shared budget, so that a fast server cannot hold the loop.
  void on_room() noexcept { resume_.schedule(); }
  void stop() noexcept;
  /// Whether it is the body's source, and not the server, that is being waited for.
  bool awaits_source() const noexcept { return awaiting_element_; }

 private:
  void on_subscribe(StagePtr upstream) noexcept override;
  void on_next(Item item) noexcept override;
  void on_error(Error error) noexcept override;
  void on_complete() noexcept override;

  void fill() noexcept;
  void write_element(std::optional<Item> element) noexcept;
  void send_bytes() noexcept;

  Listener& listener_;
  const OutgoingBody& body_;
  const std::optional<std::uint64_t> size_;
  std::uint64_t sent_ = 0;
  /// Of a declared size. It is held until the source completes, since with it the server takes the body for whole.
  std::optional<char> last_byte_;
  http::ClientExchange* exchange_ = nullptr;
  std::optional<http::StreamEncoder> encoder_;
  bool awaiting_element_ = false;
  Job resume_{callback<&Upload::fill>(this)};
  Upstream upstream_;
};

}  // namespace sluice::detail
