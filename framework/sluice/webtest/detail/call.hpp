#pragma once

#include <sluice/reactive/detail/recipe.hpp>
#include <sluice/webtest/detail/decoding.hpp>
#include <sluice/webtest/detail/destination.hpp>

namespace sluice::test::detail {

/// One request and its response, from the test's thread. Its functions wait, and throw AssertionError.
class Call {
 public:
  /// Returns once the head has arrived.
  Call(std::shared_ptr<Destination> destination, OutgoingRequest request, Duration timeout, Where where);

  const Reply& head() const noexcept { return *line_->reply; }
  /// The whole body, which is kept for later calls.
  const std::string& body(Where where);
  /// The body as a stream, which keeps the connection open but not the destination.
  Source stream(const Decoding& decode) const;
  /// Runs a stream to its end, and gives its elements to `take`. `awaited` names it in a failure.
  void await(const Source& source, const Function<void(Item)>& take, const char* awaited, Where where) const;
  void disconnect();

  /// The body as a failure shows it, if it can be had without waiting for a stream to end.
  std::string excerpt(Where where);
  [[noreturn]] void fail(Where where, const std::string& problem) const;

 private:
  /// Hangs up once nothing can read the reply any more.
  struct Line {
    ~Line() { hang_up(); }
    void hang_up() const;

    std::shared_ptr<Mailbox> home;
    std::shared_ptr<Reply> reply = std::make_shared<Reply>();
  };

  Source from_home(Source source) const;

  const std::shared_ptr<Destination> destination_;
  const std::shared_ptr<Line> line_ = std::make_shared<Line>();
  const std::string name_;
  const Duration timeout_;
  std::optional<std::string> body_;
  bool is_virtual_ = false;
};

}  // namespace sluice::test::detail
