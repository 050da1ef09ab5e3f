#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

// A command may also fail with a sluice::TimeoutError, if it was sent and not answered in time, or with a
// sluice::RejectedError, if too many are waiting.
namespace sluice::redis {

/// Redis answered with an error, which is the message.
struct CommandError : std::runtime_error {
  using std::runtime_error::runtime_error;

  /// The message's first word, such as `WRONGTYPE`.
  std::string_view code() const noexcept {
    const std::string_view message = what();
    return message.substr(0, message.find(' '));
  }
};

/// Redis could not be reached, or the connection was lost.
struct ConnectionError : std::runtime_error {
  explicit ConnectionError(const std::string& message, bool was_sent = false)
      : std::runtime_error(message), may_have_run(was_sent) {}

  /// If false, the command never left this process, so it is safe to try again.
  bool may_have_run;
};

/// Redis refused the URL's user and password, or wants a password that the URL lacks.
struct AuthenticationError : ConnectionError {
  using ConnectionError::ConnectionError;
};

/// A Reply was read as something that it is not.
struct ReplyTypeError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// What Redis holds for a hub is in a format that this version of Sluice does not know.
struct HubFormatError : std::runtime_error {
  explicit HubFormatError(std::string_view format)
      : std::runtime_error("this hub's history in Redis has format " + std::string(format) +
                           ", and this program knows only format 1; upgrade it, or give the hub another name") {}
};

}  // namespace sluice::redis
