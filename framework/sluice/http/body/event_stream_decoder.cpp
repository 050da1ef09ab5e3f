#include <sluice/http/body/event_stream_decoder.hpp>

#include <sluice/http/text.hpp>
#include <sluice/json/utf8.hpp>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <cstring>

namespace sluice::http {

namespace {

/// How many leading bytes are ASCII and above CR. It gives up on a long line, where the library's searches are faster.
std::size_t count_plain_bytes(std::string_view text) noexcept {
  constexpr std::uint64_t each_byte = 0x0101010101010101;
  const std::size_t most = std::min<std::size_t>(text.size(), 256);
  std::size_t count = 0;
  for (std::uint64_t word = 0; count + sizeof word <= most; count += sizeof word) {
    std::memcpy(&word, text.data() + count, sizeof word);
    if ((((word - each_byte * ('\r' + 1)) | word) & each_byte * 0x80) != 0) break;
  }
  while (count < most && static_cast<signed char>(text[count]) > '\r') ++count;
  return count;
}

/// Where the first CR or LF is, or the size if there is none.
std::size_t find_line_end(std::string_view text) noexcept {
  if (text.starts_with('\n') || text.starts_with('\r')) return 0;
  // In windows, or a stream that has only one of the two would be searched to its end for the other at every line.
  constexpr std::size_t window = 256;
  for (std::size_t start = 0; start < text.size(); start += window) {
    const std::string_view part = text.substr(start, window);
    const std::size_t feed = part.find('\n');
    const std::size_t end = std::min(feed, part.substr(0, feed).find('\r'));
    if (end != std::string_view::npos) return start + end;
  }
  return text.size();
}

}  // namespace

BodyDecoder::Decoded EventStreamDecoder::next(std::string_view& input) {
  while (!input.empty()) {
    if (std::exchange(after_cr_, false) && input.front() == '\n') {
      input.remove_prefix(1);
      continue;
    }
    const std::size_t plain = count_plain_bytes(input);
    const std::string_view piece = input.substr(0, plain + find_line_end(input.substr(plain)));
    if (piece.size() > max_frame_ - frame_size_) return fail_as_too_large("an event", max_frame_);
    frame_size_ += piece.size();
    input.remove_prefix(piece.size());
    if (input.empty()) {
      line_.add(piece);
      break;
    }
    after_cr_ = input.front() == '\r';
    input.remove_prefix(1);

    std::string_view line = line_.end_with(piece);
    const bool is_ascii = plain == line.size();
    if (std::exchange(at_start_, false) && line.starts_with(byte_order_mark))
      line.remove_prefix(byte_order_mark.size());
    if (!line.empty()) {
      is_ascii ? take_field(line) : take_field_repaired(line);
      continue;
    }
    frame_size_ = 0;
    if (!std::exchange(in_frame_, false)) continue;
    if (frame_.id) last_event_id_ = *frame_.id;
    return detail::Item::of(frame_);
  }
  return std::nullopt;
}

BodyDecoder::Decoded EventStreamDecoder::finish() {
  const bool is_cut = line_.size() > 0 || (in_frame_ && (frame_.data || frame_.id || !frame_.event.empty()));
  if (is_cut && if_cut_) return fail_if(if_cut_);
  if (!in_frame_ || !frame_.retry) return std::nullopt;
  frame_ = {.retry = frame_.retry};
  return detail::Item::of(frame_);
}

EventStreamDecoder::Frame& EventStreamDecoder::open_frame() noexcept {
  if (std::exchange(in_frame_, true)) return frame_;
  constexpr std::size_t most_kept = 4096;
  if (frame_.data && frame_.data->capacity() <= most_kept) spare_data_.swap(*frame_.data);
  spare_data_.clear();
  frame_.data.reset();
  frame_.id.reset();
  frame_.event.clear();
  frame_.retry.reset();
  frame_.comment.clear();
  return frame_;
}

void EventStreamDecoder::take_field_repaired(std::string_view line) {
  if (json::is_valid_utf8(line)) return take_field(line);
  ByteBuffer repaired;
  json::append_valid_utf8(line, repaired);
  take_field(repaired.view());
}

void EventStreamDecoder::take_field(std::string_view line) {
  const std::string_view name = take_until(line, ':');
  const std::string_view value = line.substr(line.starts_with(' ') ? 1 : 0);
  if (name == "data") {
    std::optional<std::string>& data = open_frame().data;
    (data ? data->append("\n") : data.emplace(std::exchange(spare_data_, {}))).append(value);
  } else if (name == "event") {
    open_frame().event = value;
  } else if (name == "id" && !value.contains('\0')) {
    open_frame().id = value;
  } else if (name == "retry" && !value.starts_with('-')) {
    std::chrono::milliseconds::rep count = 0;
    const auto [end, failure] = std::from_chars(value.data(), value.data() + value.size(), count);
    if (failure == std::errc() && end == value.data() + value.size()) open_frame().retry.emplace(count);
  } else if (name.empty()) {
    std::string& comment = open_frame().comment;
    comment.append(comment.empty() ? "" : "\n").append(value);
  }
}

}  // namespace sluice::http
