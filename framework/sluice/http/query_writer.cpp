#include <sluice/http/query_writer.hpp>

#include <sluice/http/url.hpp>
#include <sluice/json/parse.hpp>

namespace sluice::http {

std::string without_json_quotes(std::string json_text) {
  return json_text.starts_with('"') ? json::parse<std::string>(json_text).value() : std::move(json_text);
}

std::string encode_component(std::string_view text) {
  static constexpr CharacterSet unreserved("-._~");
  return percent_encode(text, unreserved);
}

void append_pair(std::string& pairs, std::string_view name, std::string_view value) {
  pairs.append(pairs.empty() ? "" : "&").append(encode_component(name)).append("=").append(encode_component(value));
}

}  // namespace sluice::http
