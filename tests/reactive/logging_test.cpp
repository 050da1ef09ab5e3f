#include <sluice/test.hpp>

#include <doctest/doctest.h>
#include <support/captured_log.hpp>

using namespace sluice;
using test::StepVerifier;

TEST_CASE("log writes every signal under its name") {
  const support::CapturedLog log;
  StepVerifier::create(flux::just("a", "b").log("words"), 1).expect_next("a").then_cancel().verify();
  StepVerifier::create(mono::just(1.5).log("price")).expect_next(1.5).verify_complete();
  StepVerifier::create(mono::error<int>(Error("no")).log("bad"), 0).verify_error();
  CHECK(log.text() ==
        "words: onSubscribe()\nwords: request(1)\nwords: onNext(a)\nwords: cancel()\n"
        "price: onSubscribe()\nprice: request(unbounded)\nprice: onNext(1.5)\nprice: onComplete()\n"
        "bad: onSubscribe()\nbad: onError(no)\n");
}

TEST_CASE("an operator knows the line that added it") {
  const support::CapturedLog log;
  const std::string place = " (logging_test.cpp:" + std::to_string(__LINE__ + 1) + ")";
  const auto logged = mono::empty<int>().log();
  logged.subscribe();
  CHECK(log.contains("log" + place + ": onComplete()"));
}

TEST_CASE("control characters in a log line are escaped, and other text is kept") {
  const support::CapturedLog log;
  logging::info("a\r\nb\x7f \xc2\x9b é");
  CHECK(log.text() == "a\\r\\nb\\x7f \\x9b é\n");
}
