#include <doctest/doctest.h>
#include <sluice/http/body/event_stream_decoder.hpp>
#include <sluice/http/http1/chunk_writer.hpp>
#include <sluice/http/http1/response_parser.hpp>
#include <sluice/http/media.hpp>
#include <sluice/http/stream_encoder.hpp>
#include <sluice/json.hpp>

#include <random>

using namespace sluice;
using namespace std::chrono_literals;
using http::StreamFormat;

namespace {

using TextEvent = ServerSentEvent<std::string>;

template <class T>
std::string encoded(StreamFormat format, std::vector<T> elements) {
  http::StreamEncoder encoder(format, http::element_codec<T>);
  ByteBuffer out;
  for (T& element : elements) encoder.write(detail::Item::of(element), out);
  encoder.finish(out);
  return std::string(out.view());
}

std::vector<TextEvent> decoded_events(std::string_view text, std::size_t piece_size) {
  http::EventStreamDecoder decoder(1000);
  std::vector<TextEvent> frames;
  for (std::size_t at = 0; at < text.size(); at += piece_size) {
    std::string_view piece = text.substr(at, piece_size);
    while (const auto frame = decoder.next(piece)) frames.push_back(frame->as<TextEvent>());
  }
  return frames;
}

std::string summary_of(const std::vector<TextEvent>& frames) {
  std::string text;
  for (const TextEvent& frame : frames) {
    text += '<' + frame.data.value_or("-") + '|' + frame.id.value_or("-") + '|' + frame.event + '|' +
            (frame.retry ? std::to_string(frame.retry->count()) : "") + '|' + frame.comment + '>';
  }
  return text;
}

std::string random_text(std::mt19937& random, const std::vector<std::string_view>& alphabet) {
  std::string text;
  for (auto size = random() % 12; size > 0; --size) text += alphabet[random() % alphabet.size()];
  return text;
}

/// As in `200 [a=b] body, keep, rest`.
std::string parsed_response(std::string_view text, std::size_t piece_size, bool answers_head) {
  http::ResponseParser parser(answers_head, 200);
  std::string result;
  const auto ending = [&](std::size_t used) {
    return result + (parser.keeps_alive() ? ", keep, " : ", close, ") + std::string(text.substr(used));
  };
  for (std::size_t at = 0; at < text.size(); at += piece_size) {
    std::string_view piece = text.substr(at, piece_size);
    const std::size_t end = at + piece.size();
    for (auto step = parser.next(piece); step != http::ParseStep::need_more; step = parser.next(piece)) {
      if (step == http::ParseStep::refused) return "refused";
      if (step == http::ParseStep::end) return ending(end - piece.size());
      if (step == http::ParseStep::body) result += parser.body();
      if (step == http::ParseStep::head)
        result = std::to_string(parser.status()) + " [" + parser.headers().view().joined("a") + "] ";
    }
  }
  return parser.end_of_input() == http::ParseStep::end ? ending(text.size()) : "cut short";
}

}  // namespace

TEST_CASE("the stream encoder writes each format, with strings as real JSON strings") {
  const std::vector<std::string> texts{"a\"b", "c\nd"};
  CHECK(encoded(StreamFormat::json_array, texts) == R"(["a\"b","c\nd"])");
  CHECK(encoded(StreamFormat::ndjson, texts) == "\"a\\\"b\"\n\"c\\nd\"\n");
  CHECK(encoded(StreamFormat::event_stream, texts) == "data: a\"b\n\ndata: c\ndata: d\n\n");
  CHECK(encoded(StreamFormat::raw, texts) == "a\"bc\nd");
  CHECK(encoded<int>(StreamFormat::json_array, {}) == "[]");
  CHECK(encoded<int>(StreamFormat::ndjson, {}).empty());
  CHECK(encoded<std::string>(StreamFormat::event_stream, {"a\xE2\x82"}) == "data: a\n\ndata: \xEF\xBF\xBD\n\n");
}

TEST_CASE("a content type chooses the stream's format, or is refused if the elements cannot take it") {
  CHECK(http::stream_format("Application/Thing+JSON; v=1", http::element_codec<int>) == StreamFormat::json_array);
  CHECK(http::stream_format("application/jsonl", http::element_codec<int>) == StreamFormat::ndjson);
  CHECK(http::stream_format("text/csv", http::element_codec<std::string>) == StreamFormat::raw);
  CHECK_THROWS_AS(http::stream_format("text/csv", http::element_codec<int>), IllegalStateError);
  CHECK_THROWS_AS(http::stream_format(media::json, http::element_codec<TextEvent>), IllegalStateError);
}

TEST_CASE("an event that could not be read back as it is fails, and leaves no partial frame") {
  http::StreamEncoder encoder(StreamFormat::event_stream, http::element_codec<TextEvent>);
  for (TextEvent event : {TextEvent{.id = "a\nb"},
                          {.id = "a\r"},
                          {.id = std::string(1, '\0')},
                          {.id = "sluice-end"},
                          {.event = "a\ndata: b"},
                          {.retry = -1ms}}) {
    event.comment = "written first";
    ByteBuffer out;
    CHECK_THROWS_AS(encoder.write(detail::Item::of(event), out), std::invalid_argument);
    CHECK(out.empty());
  }
}

TEST_CASE("any text comes back from an event as one event, with only its line ends changed") {
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    const std::string text = random_text(random, {"\r", "\n", " ", ":", "data: ", "id: 1", "é", "x"});
    const std::string name = random_text(random, {" ", ":", "é", "x"});
    std::string expected;
    for (std::size_t at = 0; at < text.size(); ++at) {
      if (text.compare(at, 2, "\r\n") != 0) expected += text[at] == '\r' ? '\n' : text[at];
    }
    const auto frames = decoded_events(encoded<TextEvent>(StreamFormat::event_stream, {{text, name, name, 5ms, text}}),
                                       1 + random() % 9);
    REQUIRE(frames.size() == 1);
    CHECK(frames[0].data == expected);
    CHECK(frames[0].id == name);
    CHECK(frames[0].event == name);
  }
}

TEST_CASE("text that is cut anywhere keeps its characters whole in every format") {
  std::mt19937 random(2);
  for (int round = 0; round < 300; ++round) {
    const std::string text = random_text(random, {"a", "é", "€", "😀"});
    std::vector<std::string> tokens;
    for (std::size_t at = 0; at < text.size(); at += tokens.back().size())
      tokens.push_back(text.substr(at, 1 + random() % 3));
    std::string from_events;
    for (const TextEvent& frame : decoded_events(encoded(StreamFormat::event_stream, tokens), 7))
      from_events += *frame.data;
    CHECK(from_events == text);
    std::string from_array;
    for (const auto& token : json::parse<std::vector<std::string>>(encoded(StreamFormat::json_array, tokens)).value())
      from_array += token;
    CHECK(from_array == text);
  }
}

TEST_CASE("the event-stream decoder follows the standard, wherever its input is cut") {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"data: a\ndata:b\ndata:  c\n\n", "<a\nb\n c|-|||>"},
      {"data: a\r\n\r\ndata: b\r\rdata: c\n\r\n", "<a|-|||><b|-|||><c|-|||>"},
      {"\xEF\xBB\xBF"
       "data: a\n\n\xEF\xBB\xBF"
       "data: b\n\n",
       "<a|-|||>"},
      {"data\n\ndata\ndata\n\ndata:", "<|-|||><\n|-|||>"},
      {"\n\n: hi\n:there\n\n", "<-|-|||hi\nthere>"},
      {"id: 1\nid: 2\nevent: a\nevent: b:c\nretry: 10\ndata: x\n\nid\n\n", "<x|2|b:c|10|><-||||>"},
      {"retry: 1x\nretry: -1\nretry: +1\nretry:\nretry: 99999999999999999999\nData: a\nother: b\n\n", ""},
      {std::string_view("id: a\0b\ndata: \xFF\n\n", 17), "<\xEF\xBF\xBD|-|||>"},
      {"data: whole\n\ndata: unfinished\n", "<whole|-|||>"},
  };
  for (const auto& [text, expected] : cases) {
    for (const std::size_t piece_size : {1, 2, 3, 1000})
      CHECK(summary_of(decoded_events(text, piece_size)) == expected);
  }
}

TEST_CASE("the event-stream decoder remembers the last id, and bounds each frame") {
  http::EventStreamDecoder decoder(20);
  std::string_view input = "id: 7\n\ndata: 0123456789\n\ndata: 0123456789\n\nid: 8\ndata: 0123456789\n\n";
  int frames = 0;
  while (decoder.next(input)) ++frames;
  CHECK(frames == 3);
  CHECK(decoder.last_event_id() == "7");
  CHECK(decoder.failure().has_value());
}

TEST_CASE("the response parser finds the end of each kind of body, wherever its input is cut") {
  struct Case {
    std::string text;
    std::string_view expected;
    bool answers_head = false;
  };
  const std::string ok = "HTTP/1.1 200 OK\r\n";
  const std::string chunked = "Transfer-Encoding: chunked\r\n\r\n";
  const Case cases[] = {
      {ok + "A:  b \r\na: c\r\nContent-Length: 2\r\n\r\nhinext", "200 [b, c] hi, keep, next"},
      {ok + "Content-Length: 0\r\n\r\n", "200 [] , keep, "},
      {ok + chunked + "1\r\nh\r\n1;x=y\r\ni\r\n0\r\nA: trailer\r\n\r\nnext", "200 [] hi, keep, next"},
      {ok + "\r\nuntil the end", "200 [] until the end, close, "},
      {ok + "Connection: Close\r\nContent-Length: 1\r\n\r\nx", "200 [] x, close, "},
      {"HTTP/1.0 200 OK\r\nContent-Length: 1\r\n\r\nx", "200 [] x, close, "},
      {"HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Early\r\nA: b\r\n\r\n" + ok + "Content-Length: 1\r\n\r\nx",
       "200 [] x, keep, "},
      {"HTTP/1.1 304 Same\r\nContent-Length: 4\r\n\r\nnext", "304 [] , keep, next"},
      {"HTTP/1.1 204 None\r\n" + chunked + "next", "204 [] , keep, next"},
      {ok + "Content-Length: 4\r\n\r\nnext", "200 [] , keep, next", true},
      {ok + "Content-Length: 4\r\n\r\nhi", "cut short"},
      {ok + chunked + "2\r\nhi\r\n", "cut short"},
      {ok, "cut short"},
      {ok + chunked + "z\r\n", "refused"},
      {ok + "A: " + std::string(200, 'x'), "refused"},
      {ok + "Content-Length: 1\r\nContent-Length: 2\r\n\r\nhi", "refused"},
      {"HTTP/1.1 101 Switching\r\nConnection: upgrade\r\nUpgrade: x\r\n\r\n", "refused"},
      {ok + "Transfer-Encoding: gzip, chunked\r\n\r\n2\r\nhi\r\n0\r\n\r\n", "refused"},
      {ok + "Transfer-Encoding: gzip\r\n\r\nhi", "refused"},
      {ok + "Connection: Upgrade\r\nUpgrade: h2c\r\nContent-Length: 1\r\n\r\nx", "200 [] x, keep, "},
      {"SSH-2.0-Server\r\n", "refused"},
  };
  for (const Case& entry : cases) {
    INFO(entry.text);
    for (const std::size_t piece_size : {1, 7, 1000}) {
      CHECK(parsed_response(entry.text, piece_size, entry.answers_head) == entry.expected);
    }
  }
}

TEST_CASE("chunk sizes never reach a response's body, though llhttp may not know `chunked` with a tab after it") {
  const std::string parsed =
      parsed_response("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\t\r\n\r\n2\r\nhi\r\n0\r\n\r\n", 1000, false);
  CHECK_MESSAGE((parsed == "refused" || parsed == "200 [] hi, keep, "), parsed);
}

TEST_CASE("what is written together shares one chunk, and nothing written makes none") {
  http::ChunkWriter chunks;
  ByteBuffer out;
  chunks.open(out);
  chunks.close(out);
  CHECK(out.empty());
  for (const char* piece : {"0123456789", "abcdefghijklmnop"}) {
    chunks.open(out);
    out.append(piece);
  }
  chunks.finish(out);
  CHECK(out.view().substr(out.view().find_first_not_of('0')) == "1a\r\n0123456789abcdefghijklmnop\r\n0\r\n\r\n");
}
