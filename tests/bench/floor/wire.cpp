#include "wire.hpp"

#include <charconv>
#include <cstring>
#include <limits>
#include <string>

namespace bench {
namespace {

constexpr std::string_view ok_line = "HTTP/1.1 200 OK\r\n";
constexpr std::size_t longest_int = std::numeric_limits<int>::digits10 + 2;
constexpr std::string_view hex_digits = "0123456789abcdef";

constexpr auto is_plain = [] {
  std::array<bool, 256> table{};
  for (std::size_t byte = 0x20; byte < table.size(); ++byte) table[byte] = byte != '"' && byte != '\\';
  return table;
}();

struct Student {
  int id;
  std::string name;
  std::string city;
};

inline char* put(char* out, std::string_view text) {
  std::memcpy(out, text.data(), text.size());
  return out + text.size();
}

inline char* put(char* out, int number) { return std::to_chars(out, out + longest_int, number).ptr; }

// Starts from text of a fixed length and shortens it, which unlike appending needs no call to memcpy.
inline std::string numbered(std::string_view prefix, int number) {
  std::string text(prefix.size() + longest_int, '\0');
  text.erase(static_cast<std::size_t>(put(put(text.data(), prefix), number) - text.data()));
  return text;
}

inline Student make_student(int id) { return {id, numbered("name", id), numbered("city", id)}; }

// No Student needs an escape, but an encoder cannot know that without looking.
inline char* put_escaped(char* out, std::string_view text) {
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (is_plain[byte]) [[likely]] {
      *out++ = c;
    } else {
      out = put(out, "\\u00");
      *out++ = hex_digits[byte / 16];
      *out++ = hex_digits[byte % 16];
    }
  }
  return out;
}

inline char* put_json(char* out, const Student& student) {
  out = put(put(out, R"({"id":)"), student.id);
  out = put_escaped(put(out, R"(,"name":")"), student.name);
  out = put_escaped(put(out, R"(","city":")"), student.city);
  return put(out, R"("})");
}

// The size is filled in after the data, so it has a fixed width.
template <class PutData>
char* put_chunk(char* out, PutData put_data) {
  constexpr std::string_view size_line = "00000\r\n";
  char* const data = put(out, size_line);
  char* const end = put_data(data);
  char* digit = data - 2;
  for (auto size = static_cast<std::size_t>(end - data); size != 0; size /= 16) *--digit = hex_digits[size % 16];
  return put(end, "\r\n");
}

}  // namespace

std::span<char> Wire::take() {
  const std::span<char> composed(bytes_.data(), end_);
  end_ = bytes_.data();
  return composed;
}

void Wire::text(std::string_view body) {
  status_and_date(ok_line);
  end_ = put(end_, "Content-Type: text/plain; charset=utf-8\r\n");
  sized_body(body);
}

void Wire::student(int id) {
  std::array<char, largest_message / 2> json;
  status_and_date(ok_line);
  end_ = put(end_, "Content-Type: application/json\r\n");
  sized_body({json.data(), put_json(json.data(), make_student(id))});
}

void Wire::not_found() {
  status_and_date("HTTP/1.1 404 Not Found\r\n");
  sized_body("");
}

void Wire::event_stream_head() {
  status_and_date(ok_line);
  end_ = put(end_,
             "Content-Type: text/event-stream\r\nCache-Control: no-cache\r\nX-Accel-Buffering: no\r\n"
             "Transfer-Encoding: chunked\r\n\r\n");
}

template <class PutFields>
int Wire::chunk_of_events(int first, int last, PutFields put_fields) {
  int id = first - 1;
  end_ = put_chunk(end_, [&id, last, put_fields, limit = bytes_.data() + batch_size](char* out) {
    do {
      out = put(put_json(put(put_fields(out), "data: "), make_student(++id)), "\n\n");
    } while (id < last && out < limit);
    return out;
  });
  return id;
}

// At -O2 GCC otherwise leaves the helpers as calls, which costs a fifth of the time per event.
[[gnu::flatten]] int Wire::events(int first, int last) {
  return chunk_of_events(first, last, [](char* out) { return out; });
}

int Wire::numbered_events(int first, int last) {
  return chunk_of_events(
      first, last, [this](char* out) { return put(put(put(out, "id: 1-0123456789abcdef-"), ++published_), "\n"); });
}

void Wire::event_stream_end() {
  end_ = put_chunk(end_, [](char* out) { return put(out, "id: sluice-end\n\n"); });
  end_ = put(end_, "0\r\n\r\n");
}

void Wire::status_and_date(std::string_view status_line) {
  if (const std::time_t now = std::time(nullptr); now != date_second_) {
    std::tm utc{};
    std::strftime(date_line_.data(), date_line_.size(), "Date: %a, %d %b %Y %H:%M:%S GMT\r\n", gmtime_r(&now, &utc));
    date_second_ = now;
  }
  end_ = put(put(end_, status_line), {date_line_.data(), date_line_.size() - 1});
}

void Wire::sized_body(std::string_view body) {
  end_ = put(put(end_, "Content-Length: "), static_cast<int>(body.size()));
  end_ = put(put(end_, "\r\n\r\n"), body);
}

}  // namespace bench
