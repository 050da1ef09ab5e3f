#include <sluice/http/body/form_decoder.hpp>
#include <sluice/http/body/splitters.hpp>
#include <sluice/http/status.hpp>

#include <doctest/doctest.h>

#include <functional>
#include <memory>

using namespace sluice;
using namespace sluice::http;

namespace {

using MakeDecoder = std::function<std::unique_ptr<BodyDecoder>()>;

struct DecoderCase {
  std::string body;
  std::string transcript;
};

std::string spelled(detail::Item item) {
  if (item.is<TextPiece>()) return '<' + std::string(item.as<TextPiece>().text) + '>';
  if (item.is<FormData>()) {
    std::string all;
    for (const auto& [name, value] : item.as<FormData>().fields) all.append("<").append(name + '=').append(value + '>');
    for (const UploadedFile& file : item.as<FormData>().files) {
      all += '{' + file.name + ' ' + file.filename + ' ' + file.content_type + ' ' + file.content + '}';
    }
    return all;
  }
  const auto& event = item.as<MultipartEvent>();
  if (event.kind == MultipartEvent::Kind::content) return std::string(event.content);
  if (event.kind == MultipartEvent::Kind::end) return ">";
  return '<' + event.head.name + (event.head.filename ? '/' + *event.head.filename : "") + ':';
}

/// Each piece is freed after its turn, so a decoder that keeps pointing into one is caught.
std::string transcript_of(const MakeDecoder& make, std::string_view body, std::size_t first, std::size_t step) {
  const std::unique_ptr<BodyDecoder> decoder = make();
  std::string all;
  for (std::size_t size = first; !body.empty() && !decoder->failure(); size = step) {
    const std::string_view next = body.substr(0, size);
    const std::vector<char> piece(next.begin(), next.end());
    body.remove_prefix(piece.size());
    std::string_view input(piece.data(), piece.size());
    while (const auto element = decoder->next(input)) all += spelled(*element);
  }
  if (const auto last = decoder->failure() ? std::nullopt : decoder->finish()) all += spelled(*last);
  if (const auto& failure = decoder->failure()) {
    all += '!' + std::to_string(failure->as<ResponseStatusException>()->status) + ' ' + failure->what();
  }
  return all;
}

void check_at_every_split(const MakeDecoder& make, const std::vector<DecoderCase>& cases) {
  for (const DecoderCase& each : cases) {
    CAPTURE(each.body);
    CHECK(transcript_of(make, each.body, 1, 1) == each.transcript);
    for (std::size_t at = 0; at <= each.body.size(); ++at) {
      CHECK(transcript_of(make, each.body, at, std::string::npos) == each.transcript);
    }
  }
}

const std::string mark(byte_order_mark);

std::string part_with(const std::string& parameters, const std::string& content) {
  return "--b\r\nContent-Disposition: form-data; " + parameters + "\r\n\r\n" + content + "\r\n";
}

}  // namespace

TEST_CASE("a JSON array is split into its elements wherever the reads end") {
  check_at_every_split([] { return std::make_unique<JsonSplitter>(24); },
                       {
                           {"[]", ""},
                           {mark + " \r\n[ 1 ,\ttrue\r\n, null]\n", "<1><true><null>"},
                           {R"([{"a":[1,{}]},[[]],"x"])", R"(<{"a":[1,{}]}><[[]]><"x">)"},
                           {R"(["]\"\\",{"},":"\\"}])", R"(<"]\"\\"><{"},":"\\"}>)"},
                           {R"({"a":1})", R"(<{"a":1}>)"},
                           {"{}\n{}\n12", "<{}><{}><12>"},
                           {'[' + std::string(99, ' ') + std::string(24, '1') + " ]", '<' + std::string(24, '1') + '>'},
                           {"[1," + std::string(25, '1') + ']', "<1>!413 element [1] is larger than 24 bytes"},
                           {" ", "!400 the body is missing: expected a JSON array"},
                           {"\xEF\xBB[]", "!400 the body is not UTF-8"},
                           {"[1,]", "<1>!400 element [1]: expected a value, not ]"},
                           {"[,1]", "!400 element [0]: expected a value, not ,"},
                           {"[1 2]", "<1>!400 expected , or ] after element [0]"},
                           {"[1,2", "<1>!400 the body ends inside element [1]"},
                           {"[{}", "<{}>!400 the body ends before the array's closing ]"},
                           {"[1][2]", "<1>!400 there is more after the array's closing ]"},
                       });
}

TEST_CASE("lines are the same whatever their ends, and wherever the reads end") {
  check_at_every_split([] { return std::make_unique<LineSplitter>(4, LineSplitter::Blank::skip); },
                       {
                           {"", ""},
                           {"1\n22\n", "<1><22>"},
                           {"1\n22", "<1><22>"},
                           {mark + "1234\r\n\r\n \t\n22\r\n\n", "<1234><22>"},
                           {mark + "\n1", "<1>"},
                           {"1\n\n12345\n2", "<1>!413 line 3 is larger than 4 bytes"},
                           {"1\n1234567890", "<1>!413 line 2 is larger than 4 bytes"},
                       });
  check_at_every_split([] { return std::make_unique<LineSplitter>(4, LineSplitter::Blank::keep); },
                       {{"a\r\n\r\n b\n", "<a><>< b>"}});
}

TEST_CASE("multipart content is exact wherever the reads end") {
  const Limits limits{.max_form_fields = 2, .max_part_head = 120};
  const std::string a = part_with("name=a", "1");
  check_at_every_split(
      [&] { return std::make_unique<MultipartParser>("Multipart/Form-Data; charset=x; Boundary=\"b\"", limits); },
      {
          {"--b--\r\n", ""},
          {"hello\r\n" + a + part_with("name=\"c;d\"", "") + "--b--\r\nbye", "<a:1><c;d:>"},
          {part_with("name=a", "\r\r\n\r\n-\r\n--\r\n--c\n--b x--b\r") + "--b--",
           "<a:\r\r\n\r\n-\r\n--\r\n--c\n--b x--b\r>"},
          {part_with("name=a", "--") + "--b--", "<a:-->"},
          {"--b \r\n\r\n--b\r\n\r\nx\r\n--b--", "<:><:x>"},
          {"--b\ncontent-disposition:form-data;NAME=a\n\n1\r\n--b--\n", "<a:1\r>"},
          {part_with(R"(name="a%22"; filename="C:\docs\a \"b\".txt")", "") + "--b--", R"(<a"/a "b".txt:>)"},
          {part_with("name=a; filename=x; filename*=UTF-8''..%2F%C3%A9%00", "") + "--b--", "<a/é:>"},
          {part_with("name=a; filename=\"../..\"", "") + "--b--", "<a/:>"},
          {a + "--b\r\n", "<a:1>!400 the body ends before its closing boundary"},
          {"--c--", "!400 the body does not have the boundary that its Content-Type names"},
          {a + "--bb\r\n", "<a:1>!400 a boundary is followed by \"b\" and not a line end"},
          {"--b\r\nname\r\n", "!400 part 1: \"name\" is not a header"},
          {a + a + a + "--b--", "<a:1><a:1>!413 the body has more than 2 parts"},
          {part_with(std::string(100, 'x'), ""), "!413 the head of a part is larger than 120 bytes"},
      });
  check_at_every_split([&] { return std::make_unique<MultipartParser>("multipart/mixed", limits); },
                       {{"--", "!400 a multipart Content-Type needs a boundary of 1 to 200 characters"}});
}

TEST_CASE("a form is the same in either encoding, within its limits") {
  const Limits limits{.max_body = 300, .max_form_fields = 3};
  check_at_every_split([&] { return std::make_unique<FormDecoder>("", limits); },
                       {
                           {"", ""},
                           {mark + "a=1+%2B&&%C3%A9&a=%0A\r\n", "<a=1 +><é=><a=\n>"},
                           {"a&b&c&d", "!413 the form has more than 3 fields"},
                           {std::string(301, 'a'), "!413 the body is larger than 300 bytes"},
                       });
  const std::string form = part_with("name=a", "1 +") + part_with("name=f; filename=f.txt", "text") +
                           part_with("name=blank; filename=\"\"", "");
  check_at_every_split([&] { return std::make_unique<FormDecoder>("multipart/form-data; boundary=b", limits); },
                       {
                           {form + "--b--", "<a=1 +>{f f.txt text/plain text}"},
                           {form, "!400 the body ends before its closing boundary"},
                       });
}
