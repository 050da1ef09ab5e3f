#include <sluice/http/body/event_stream_decoder.hpp>

#include <sluice/http/text.hpp>
#include <sluice/json/utf8.hpp>

#include <algorithm>
#include <charconv>

namespace sluice::http {

BodyDecoder::Decoded EventStreamDecoder::next(std::string_view& input) {
  while (!input.empty()) {
    if (std::exchange(after_cr_, false) && input.front() == '\n') {
      input.remove_prefix(1);
      continue;
    }
    const auto ends_line = [](char c) { return c == '\n' || c == '\r'; };
    const auto size = static_cast<std::size_t>(std::find_if(input.begin(), input.end(), ends_line) - input.begin());
    if (size > max_frame_ - frame_size_) return fail_as_too_large("an event", max_frame_);
    frame_size_ += size;
    line_.append(input.substr(0, size));
    input.remove_prefix(size);
    if (input.empty()) break;
    after_cr_ = input.front() == '\r';
    input.remove_prefix(1);

    if (std::exchange(at_start_, false) && line_.starts_with(byte_order_mark)) line_.erase(0, byte_order_mark.size());
    if (!line_.empty()) {
      take_field(line_);
      line_.clear();
      continue;
    }
    frame_size_ = 0;
    if (!frame_) continue;
    if (frame_->id) last_event_id_ = *frame_->id;
    element_ = *std::exchange(frame_, std::nullopt);
    return detail::Item::of(element_);
  }
  return std::nullopt;
}

void EventStreamDecoder::take_field(std::string_view line) {
  ByteBuffer repaired;
  if (!json::is_valid_utf8(line)) {
    json::append_valid_utf8(line, repaired);
    line = repaired.view();
  }
  const std::string_view name = take_until(line, ':');
  const std::string_view value = line.substr(line.starts_with(' ') ? 1 : 0);
  const auto frame = [this]() -> Frame& { return frame_ ? *frame_ : frame_.emplace(); };
  if (name == "data") {
    (frame().data ? frame().data->append("\n") : frame().data.emplace()).append(value);
  } else if (name == "event") {
    frame().event = value;
  } else if (name == "id" && value.find('\0') == std::string_view::npos) {
    frame().id = value;
  } else if (name == "retry" && !value.starts_with('-')) {
    std::chrono::milliseconds::rep count = 0;
    const auto [end, failure] = std::from_chars(value.data(), value.data() + value.size(), count);
    if (failure == std::errc() && end == value.data() + value.size()) frame().retry.emplace(count);
  } else if (name.empty()) {
    frame().comment.append(frame().comment.empty() ? "" : "\n").append(value);
  }
}

}  // namespace sluice::http
