#include "event_check.hpp"

#include <charconv>
#include <stdexcept>

namespace bench {

void EventCheck::feed(std::string_view piece) {
  for (std::size_t end = 0; (end = piece.find('\n')) != std::string_view::npos; piece.remove_prefix(end + 1)) {
    const std::string_view line = piece.substr(0, end + 1);
    read_line(unfinished_line_.empty() ? line : unfinished_line_.append(line));
    unfinished_line_.clear();
  }
  unfinished_line_.append(piece);
}

void EventCheck::read_line(std::string_view line) {
  if (line == "\n" || line.starts_with(':')) return;
  if (line.starts_with("id: ")) {
    std::from_chars(line.data() + line.find_last_of("- ") + 1, line.data() + line.size(), id_);
    return;
  }
  if (!cycle_.substr(place_).starts_with(line) || id_ <= last_event_id_) {
    throw std::runtime_error("after " + std::to_string(events_) + " events, found `" +
                             std::string(line.substr(0, line.size() - 1)) + "` with id " + std::to_string(id_));
  }
  last_event_id_ = id_;
  place_ = (place_ + line.size() + 1) % cycle_.size();
  ++events_;
}

}  // namespace bench
