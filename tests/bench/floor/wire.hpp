#pragma once

#include <array>
#include <cstddef>
#include <ctime>
#include <span>
#include <string_view>

namespace bench {

/// Composes the bytes that Sluice would send, in one buffer that every connection borrows in turn.
class Wire {
 public:
  /// Whether a batch is ready. Call `take` before adding more: the buffer has room for only one more message.
  bool full() const { return end_ >= bytes_.data() + batch_size; }

  /// What was composed since the last call. It stays valid until something more is added.
  std::span<char> take();

  void text(std::string_view body);
  void student(int id);
  void not_found();

  void event_stream_head();
  /// One chunk of Students from `first` on, up to `last` or a full batch. Returns the last one written.
  int events(int first, int last);
  /// The same, each with the next id of a hub.
  int numbered_events(int first, int last);
  void event_stream_end();

 private:
  static constexpr std::size_t batch_size = std::size_t{64} * 1024;
  static constexpr std::size_t largest_message = 1024;

  template <class PutFields>
  int chunk_of_events(int first, int last, PutFields put_fields);
  void status_and_date(std::string_view status_line);
  void sized_body(std::string_view body);

  std::array<char, batch_size + largest_message> bytes_{};
  char* end_ = bytes_.data();
  int published_ = 0;
  std::time_t date_second_ = 0;
  std::array<char, sizeof "Date: Thu, 01 Jan 1970 00:00:00 GMT\r\n"> date_line_{};
};

}  // namespace bench
