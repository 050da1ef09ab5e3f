#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace bench {

/// Checks an endless event stream, arriving in pieces of any size, whose data lines must repeat `cycle`.
/// Each event needs an id that ends in a greater number than the last event's. A difference throws `runtime_error`.
class EventCheck {
 public:
  /// `cycle` is whole frames of one `data` line each, and must outlive the check.
  explicit EventCheck(std::string_view cycle) : cycle_(cycle) {}

  void feed(std::string_view piece);

  std::uint64_t events() const { return events_; }

 private:
  void read_line(std::string_view line);

  std::string_view cycle_;
  std::size_t place_ = 0;
  std::string unfinished_line_;
  std::uint64_t events_ = 0;
  std::uint64_t id_ = 0;
  std::uint64_t last_event_id_ = 0;
};

}  // namespace bench
