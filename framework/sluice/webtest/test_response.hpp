#pragma once

#include <sluice/http/headers.hpp>
#include <sluice/http/media.hpp>
#include <sluice/json/value.hpp>
#include <sluice/reactive/flux.hpp>
#include <sluice/test/assertion_error.hpp>
#include <sluice/test/values.hpp>
#include <sluice/webtest/detail/decoding.hpp>

#include <initializer_list>
#include <memory>
#include <vector>

namespace sluice::test {

namespace detail {
class Call;
}

class JsonPathAssertions;

/// A response whose head has arrived. Copies share it, and the client disconnects when they and their streams are
/// gone. An expectation that is not met throws AssertionError, which names the caller's line.
class TestResponse {
  using Where = detail::Where;

 public:
  int status() const noexcept;
  /// Every value under a name in any letter case, joined by commas.
  std::optional<std::string> header(std::string_view name) const;
  /// Valid as long as this response.
  HeaderView headers() const noexcept;

  TestResponse expect_status(int expected, Where where = Where::current()) const;
  /// That it is there at all.
  TestResponse expect_header(std::string_view name, Where where = Where::current()) const;
  /// That this is one of its values, or all of them joined by commas.
  TestResponse expect_header(std::string_view name, std::string_view value, Where where = Where::current()) const;
  TestResponse expect_no_header(std::string_view name, Where where = Where::current()) const;
  /// Whatever its parameters and letter case.
  TestResponse expect_content_type(std::string_view type, Where where = Where::current()) const;

  // These wait for the whole body, and fail if it is aborted. Any number of them can be used.

  /// The body's bytes for std::string, otherwise the body read as JSON.
  template <class T = std::string>
  T expect_body(Where where = Where::current()) const {
    return read_or_fail(where, [&] { return detail::read_text_or_json<T>(text(where)); });
  }

  template <class T>
  TestResponse expect_body(const T& expected, Where where = Where::current()) const {
    if constexpr (http::Text<T>) {
      return expect_same("the body", std::string(expected), text(where), where);
    } else {
      return expect_same("the body", expected, expect_body<T>(where), where);
    }
  }

  TestResponse expect_body_containing(std::string_view part, Where where = Where::current()) const;
  /// That the body is this document, whatever the spacing and the order of members.
  TestResponse expect_json(std::string_view expected, Where where = Where::current()) const;
  /// For expectations on a part of a JSON body, such as `$.items[0].name`.
  [[nodiscard]] JsonPathAssertions json_path(std::string_view path, Where where = Where::current()) const;

  /// The elements of a JSON array, of NDJSON or of an event stream.
  template <class T>
  std::vector<T> expect_body_list(Where where = Where::current()) const {
    text(where);
    std::vector<T> elements;
    take_all(
        body_to_flux<T>(where).source(), [&elements](detail::Item item) { elements.push_back(item.take<T>()); }, where);
    return elements;
  }

  template <class T>
  TestResponse expect_body_list(const std::vector<T>& expected, Where where = Where::current()) const {
    return expect_same("the list", expected, expect_body_list<T>(where), where);
  }

  template <class T>
  TestResponse expect_body_list(std::initializer_list<T> expected, Where where = Where::current()) const {
    return expect_body_list(std::vector<T>(expected), where);
  }

  /// The body as it comes, for StepVerifier: the elements of a JSON array, of NDJSON or of an event stream, for which
  /// `T` may be a ServerSentEvent. Any other body gives lines as std::string, and any body at all gives DataBuffers.
  /// It serves one subscription, whose cancellation disconnects. An aborted body is an error, and a `failure` event
  /// is a ResponseStatusException.
  template <class T>
  Flux<T> body_to_flux(Where where = Where::current()) const {
    const std::string type = header("content-type").value_or("");
    if (!detail::can_decode<T>(type)) fail_to_decode(type, where);
    return Flux<T>(stream([&](detail::Source chunks) {
      return http::decode_response<T>({"body_to_flux", where}, std::move(chunks), type, detail::body_limits);
    }));
  }

  /// Hangs up. A router has noticed by the time this returns.
  void disconnect() const;

 private:
  friend class JsonPathAssertions;
  friend class TestRequest;

  explicit TestResponse(std::shared_ptr<detail::Call> call) noexcept : call_(std::move(call)) {}

  template <class F>
  auto read_or_fail(Where where, const F& read) const {
    try {
      return read();
    } catch (const json::ParseError& error) {
      fail(std::string("the body is not what was expected: ") + error.what(), where);
    }
  }

  template <class T>
  TestResponse expect_same(const std::string& what, const T& expected, const T& actual, Where where) const {
    if (!test::same(expected, actual)) fail_to_match(what, test::show(expected), test::show(actual), where);
    return *this;
  }

  const std::string& text(Where where) const;
  detail::Source stream(const detail::Decoding& decode) const;
  void take_all(const detail::Source& elements, const detail::Function<void(detail::Item)>& take, Where where) const;
  [[noreturn]] void fail_to_decode(const std::string& type, Where where) const;
  [[noreturn]] void fail(const std::string& problem, Where where) const;
  [[noreturn]] void fail_to_match(const std::string& what, const std::string& expected, const std::string& actual,
                                  Where where) const;

  std::shared_ptr<detail::Call> call_;
};

/// Expectations on what a JSON path selects. Each gives the response back, for more.
class JsonPathAssertions {
  using Where = detail::Where;

 public:
  /// `expected` is anything that JSON can write.
  template <class T>
  TestResponse is_equal_to(const T& expected, Where where = Where::current()) const {
    if constexpr (std::is_convertible_v<const T&, json::Value>) {
      return is_equal_to_value(expected, where);
    } else {
      return is_equal_to_value(json::Value::from(expected), where);
    }
  }

  /// A member that is null exists. A path with a wildcard exists if it matches anything.
  TestResponse exists(Where where = Where::current()) const;
  TestResponse does_not_exist(Where where = Where::current()) const;
  /// That it is an array or object with this many elements or members.
  TestResponse has_size(std::size_t expected, Where where = Where::current()) const;

  template <class T = json::Value>
  T value(Where where = Where::current()) const {
    exists(where);
    return response_.read_or_fail(where, [this] { return found_->as<T>(); });
  }

 private:
  friend class TestResponse;

  JsonPathAssertions(TestResponse response, std::string_view path, Where where);

  TestResponse is_equal_to_value(const json::Value& expected, Where where) const;
  TestResponse require(bool holds, const std::string& expected, Where where) const;

  TestResponse response_;
  std::string path_;
  std::optional<json::Value> found_;
  bool matches_anything_ = false;
};

}  // namespace sluice::test
