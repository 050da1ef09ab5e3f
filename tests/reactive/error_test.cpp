#include <sluice/test.hpp>

#include <doctest/doctest.h>
#include <support/captured_log.hpp>

using namespace sluice;
using test::StepVerifier;

namespace {

struct MissingRow : std::out_of_range {
  explicit MissingRow(int row_id) : out_of_range("missing"), id(row_id) {}
  int id;
};

template <class E>
Error thrown_as_error(E exception) {
  try {
    throw std::move(exception);
  } catch (...) {
    return Error::current();
  }
}

}  // namespace

TEST_CASE("an Error matches its type and its bases, whether or not it was thrown") {
  for (const Error& error :
       {Error(MissingRow(7)), thrown_as_error(MissingRow(7)), thrown_as_error(Error(MissingRow(7)))}) {
    CHECK(error.as<MissingRow>()->id == 7);
    CHECK(error.is<std::logic_error>());
    CHECK_FALSE(error.is<std::runtime_error>());
    CHECK(std::string(error.what()) == "missing");
    CHECK_THROWS_AS(error.rethrow(), MissingRow);
  }
}

TEST_CASE("an Error can hold what is not a std::exception") {
  const Error error = thrown_as_error(42);
  CHECK(*error.as<int>() == 42);
  CHECK_FALSE(error.is<std::exception>());
}

TEST_CASE("an exception that was caught by its base keeps its type and message") {
  try {
    throw MissingRow(7);
  } catch (const std::exception& caught) {
    CHECK(Error(caught).is<MissingRow>());
    const MissingRow other(8);
    CHECK_FALSE(Error(static_cast<const std::exception&>(other)).is<MissingRow>());
  }
  const MissingRow row(7);
  CHECK(std::string(Error(static_cast<const std::exception&>(row)).what()) == "missing");
}

TEST_CASE("on_error_resume takes only errors of its type") {
  const auto failing = mono::error<int>(MissingRow(7));
  const auto its_id = [](const MissingRow& row) { return mono::just(row.id); };
  StepVerifier::create(failing.on_error_resume<MissingRow>(its_id)).expect_next(7).verify_complete();
  StepVerifier::create(failing.on_error_return<std::logic_error>(0)).expect_next(0).verify_complete();
  StepVerifier::create(failing.on_error_return<TimeoutError>(0)).verify_error<MissingRow>();
}

TEST_CASE("an error that nobody can receive is logged, on one line") {
  const support::CapturedLog log;
  mono::error<int>(Error("no\nhandler\x1b")).subscribe();
  mono::error<int>(Error("first")).subscribe([](int) {}, [](const Error&) { throw Error("from the handler"); });
  CHECK(log.text() == "unhandled error: no\\nhandler\\x1b\nunhandled error: from the handler\n");
}
