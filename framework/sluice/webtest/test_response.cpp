#include <sluice/webtest/test_response.hpp>

#include <sluice/webtest/detail/call.hpp>
#include <sluice/webtest/detail/json_path.hpp>

#include <algorithm>

namespace sluice::test {
namespace {

std::string show_header(const std::optional<std::string>& value) { return value ? show(*value) : "none"; }

}  // namespace

int TestResponse::status() const noexcept { return call_->head().status; }

HeaderView TestResponse::headers() const noexcept { return call_->head().headers.view(); }

std::optional<std::string> TestResponse::header(std::string_view name) const {
  return headers().contains(name) ? std::optional(headers().joined(name)) : std::nullopt;
}

TestResponse TestResponse::expect_status(int expected, Where where) const {
  return expect_same("the status", expected, status(), where);
}

TestResponse TestResponse::expect_header(std::string_view name, Where where) const {
  if (!header(name)) fail_to_match("header " + std::string(name), "any value", "none", where);
  return *this;
}

TestResponse TestResponse::expect_header(std::string_view name, std::string_view value, Where where) const {
  const std::vector<std::string_view> values = headers().all(name);
  if (header(name) != value && !std::ranges::contains(values, value)) {
    fail_to_match("header " + std::string(name), show(value), show_header(header(name)), where);
  }
  return *this;
}

TestResponse TestResponse::expect_no_header(std::string_view name, Where where) const {
  if (header(name)) fail_to_match("header " + std::string(name), "none", show_header(header(name)), where);
  return *this;
}

TestResponse TestResponse::expect_content_type(std::string_view type, Where where) const {
  const std::optional<std::string> actual = header("content-type");
  if (!actual || !media::is(*actual, type)) fail_to_match("the content type", show(type), show_header(actual), where);
  return *this;
}

TestResponse TestResponse::expect_body_containing(std::string_view part, Where where) const {
  if (!text(where).contains(part)) fail("the body does not contain " + show(part), where);
  return *this;
}

TestResponse TestResponse::expect_json(std::string_view expected, Where where) const {
  const json::Result<json::Value> document = json::parse<json::Value>(expected);
  if (!document) fail(std::string("the expected text is not JSON: ") + document.error().what(), where);
  return json_path("$", where).is_equal_to(*document, where);
}

JsonPathAssertions TestResponse::json_path(std::string_view path, Where where) const { return {*this, path, where}; }

void TestResponse::disconnect() const { call_->disconnect(); }

const std::string& TestResponse::text(Where where) const { return call_->body(where); }

detail::Source TestResponse::stream(const detail::Decoding& decode) const { return call_->stream(decode); }

void TestResponse::take_all(const detail::Source& elements, const detail::Function<void(detail::Item)>& take,
                            Where where) const {
  call_->await(elements, take, "the body's elements", where);
}

void TestResponse::fail_to_decode(const std::string& type, Where where) const {
  fail("a " + std::to_string(status()) + " of type " + show(type) + " does not have elements of this kind", where);
}

void TestResponse::fail(const std::string& problem, Where where) const {
  call_->fail(where, problem + call_->excerpt(where));
}

void TestResponse::fail_to_match(const std::string& what, const std::string& expected, const std::string& actual,
                                 Where where) const {
  fail(what + " is wrong\n  expected: " + expected + "\n  actual:   " + actual, where);
}

JsonPathAssertions::JsonPathAssertions(TestResponse response, std::string_view path, Where where)
    : response_(std::move(response)), path_(path) {
  try {
    detail::Selection selection = detail::select(response_.expect_body<json::Value>(where), path);
    found_ = std::move(selection.value);
    matches_anything_ = selection.matches_anything;
  } catch (const std::invalid_argument& problem) {
    response_.call_->fail(where, show(path) + " is not understood: " + problem.what());
  }
}

TestResponse JsonPathAssertions::exists(Where where) const { return require(matches_anything_, "any value", where); }

TestResponse JsonPathAssertions::does_not_exist(Where where) const {
  return require(!matches_anything_, "nothing", where);
}

TestResponse JsonPathAssertions::has_size(std::size_t expected, Where where) const {
  const bool has_it = found_ && (found_->is_array() || found_->is_object()) && found_->size() == expected;
  return require(has_it, "a size of " + std::to_string(expected), where);
}

TestResponse JsonPathAssertions::is_equal_to_value(const json::Value& expected, Where where) const {
  return require(found_ && *found_ == expected, json::to_string(expected), where);
}

TestResponse JsonPathAssertions::require(bool holds, const std::string& expected, Where where) const {
  if (!holds) response_.fail_to_match(path_, expected, found_ ? json::to_string(*found_) : "nothing", where);
  return response_;
}

}  // namespace sluice::test
