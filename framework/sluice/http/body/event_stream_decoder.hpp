#pragma once

#include <sluice/http/body/decoder.hpp>
#include <sluice/http/server_sent_event.hpp>

#include <cstddef>
#include <string_view>

namespace sluice::http {

/// Reads the `text/event-stream` format as the WHATWG HTML standard describes it. Each element is a Frame with the
/// fields that it set. A browser dispatches only those that have `data`. An unfinished last frame is dropped,
/// apart from its `retry`, which takes effect at once.
class EventStreamDecoder final : public BodyDecoder {
 public:
  using Frame = ServerSentEvent<std::string>;

  /// With `if_cut`, input that ends inside an event fails with that.
  explicit EventStreamDecoder(std::size_t max_frame, std::optional<Error> if_cut = {}) noexcept
      : max_frame_(max_frame), if_cut_(std::move(if_cut)) {}

  Decoded next(std::string_view& input) override;
  Decoded finish() override;
  std::size_t held() const noexcept override { return frame_size_; }

  /// What to send as `Last-Event-ID` on reconnecting, unless it is empty.
  const std::string& last_event_id() const noexcept { return last_event_id_; }

 private:
  /// For a line that may not be valid UTF-8.
  void take_field_repaired(std::string_view line);
  void take_field(std::string_view line);
  /// The frame that is being read, which this begins if need be.
  Frame& open_frame() noexcept;

  const std::size_t max_frame_;
  const std::optional<Error> if_cut_;
  PieceJoiner line_;
  Frame frame_;
  /// Storage for the next frame's data, if the last one's was not taken.
  std::string spare_data_;
  std::string last_event_id_;
  std::size_t frame_size_ = 0;
  bool in_frame_ = false;
  bool at_start_ = true;
  bool after_cr_ = false;
};

}  // namespace sluice::http
