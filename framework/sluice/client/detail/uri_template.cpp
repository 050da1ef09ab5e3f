#include <sluice/client/detail/uri_template.hpp>

#include <sluice/http/query_writer.hpp>
#include <sluice/http/url.hpp>

#include <stdexcept>

namespace sluice::detail {
namespace {

std::size_t count_dot_segments(std::string_view uri) {
  std::string_view path = uri.substr(0, uri.find('?'));
  std::size_t count = 0;
  while (!path.empty()) {
    const std::string_view segment = http::take_segment(path);
    if (segment == "." || segment == "..") ++count;
  }
  return count;
}

[[noreturn]] void refuse_pattern(std::string_view pattern, std::string_view problem) {
  throw std::invalid_argument("uri " + http::in_quotes(pattern) + std::string(problem));
}

}  // namespace

std::string expand_uri(std::string_view pattern, std::initializer_list<std::string> values) {
  std::string uri;
  std::string_view rest = pattern;
  for (const std::string& value : values) {
    uri.append(http::take_until(rest, '{'));
    if (rest.find('}') == std::string_view::npos) refuse_pattern(pattern, " has fewer {variables} than values");
    http::take_until(rest, '}');
    uri.append(http::encode_component(value));
  }
  if (rest.find('{') != std::string_view::npos) {
    refuse_pattern(pattern, " has a {variable} with no value; a brace that is meant as text is %7B");
  }
  uri.append(rest);
  if (uri.find('.') != std::string::npos && count_dot_segments(uri) > count_dot_segments(pattern)) {
    refuse_pattern(pattern, " cannot take . or .. as a segment");
  }
  return uri;
}

}  // namespace sluice::detail
