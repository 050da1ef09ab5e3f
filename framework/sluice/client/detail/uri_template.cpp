#include <sluice/client/detail/uri_template.hpp>

#include <sluice/http/query_writer.hpp>
#include <sluice/http/text.hpp>

#include <algorithm>
#include <stdexcept>

namespace sluice::detail {
namespace {

bool names_nothing(std::string_view segment) { return segment.empty() || segment == "." || segment == ".."; }

std::size_t count_nameless_segments(std::string_view uri) {
  std::string_view path = uri.substr(0, uri.find_first_of("?#"));
  std::size_t count = path.empty() || path.ends_with('/') ? 1 : 0;
  while (!path.empty()) count += names_nothing(http::take_until(path, '/')) ? 1 : 0;
  return count;
}

[[noreturn]] void refuse_pattern(std::string_view pattern, std::string_view problem) {
  throw std::invalid_argument("uri " + http::in_quotes(pattern.substr(0, pattern.find('?'))) + std::string(problem));
}

}  // namespace

std::string expand_uri(std::string_view pattern, std::initializer_list<std::string> values) {
  std::string uri;
  std::string_view rest = pattern;
  for (const std::string& value : values) {
    uri.append(http::take_until(rest, '{'));
    if (!rest.contains('}')) refuse_pattern(pattern, " has fewer {variables} than values");
    http::take_until(rest, '}');
    uri.append(http::encode_component(value));
  }
  if (rest.contains('{')) {
    refuse_pattern(pattern, " has a {variable} with no value; a brace that is meant as text is %7B");
  }
  uri.append(rest);
  if (std::any_of(values.begin(), values.end(), names_nothing) &&
      count_nameless_segments(uri) > count_nameless_segments(pattern)) {
    refuse_pattern(pattern, " cannot take a value that makes a segment empty, . or ..");
  }
  return uri;
}

}  // namespace sluice::detail
