#pragma once

#include <sluice/http/body/decoder.hpp>
#include <sluice/http/server_sent_event.hpp>

#include <cstddef>
#include <string_view>

namespace sluice::http {

/// Reads the `text/event-stream` format as the WHATWG HTML standard describes it. Each element is a Frame with the
/// fields that it set. A browser dispatches only those that have `data`. An unfinished last frame is dropped.
class EventStreamDecoder final : public BodyDecoder {
 public:
  using Frame = ServerSentEvent<std::string>;

  explicit EventStreamDecoder(std::size_t max_frame) noexcept : max_frame_(max_frame) {}

  Decoded next(std::string_view& input) override;
  Decoded finish() override { return std::nullopt; }
  std::size_t held() const noexcept override { return frame_size_; }

  /// What to send as `Last-Event-ID` on reconnecting, unless it is empty.
  const std::string& last_event_id() const noexcept { return last_event_id_; }

 private:
  void take_field(std::string_view line);

  const std::size_t max_frame_;
  std::string line_;
  std::optional<Frame> frame_;
  Frame element_;
  std::string last_event_id_;
  std::size_t frame_size_ = 0;
  bool at_start_ = true;
  bool after_cr_ = false;
};

}  // namespace sluice::http
