#pragma once

#include <sluice/http/headers.hpp>
#include <sluice/http/method.hpp>
#include <sluice/json/byte_buffer.hpp>
#include <sluice/reactive/detail/worker.hpp>
#include <sluice/reactive/error.hpp>
#include <sluice/test/detail/namespace.hpp>

#include <memory>
#include <optional>
#include <string>

namespace sluice::test::detail {

struct OutgoingRequest {
  HttpMethod method;
  /// The path and query, encoded.
  std::string target;
  HttpHeaders headers;
  std::string body;
};

/// What brings a response in: a socket, or an exchange in memory. It frees itself when it is done.
class Carrier : public Root {
 public:
  /// The reader has emptied the inbox.
  virtual void on_drained() noexcept = 0;
  /// The client hangs up.
  virtual void leave() noexcept = 0;
};

/// A response on its way in. It is touched only on its destination's worker, apart from a head that has arrived.
struct Reply {
  /// Unread bytes at which the carrier stops taking more.
  static constexpr std::size_t inbox_mark = std::size_t{64} * 1024;

  void wake_reader() const noexcept {
    if (reader != nullptr) reader->schedule();
  }

  /// Only the first call counts.
  void end(std::optional<Error> error = {}) noexcept {
    if (std::exchange(ended, true)) return;
    failure = std::move(error);
    wake_reader();
  }

  void hang_up() noexcept {
    end(IllegalStateError("the test has disconnected from this response"));
    if (carrier != nullptr) carrier->leave();
  }

  /// Zero until the head has arrived.
  int status = 0;
  HttpHeaders headers;
  ByteBuffer inbox;
  std::optional<Error> failure;
  Carrier* carrier = nullptr;
  Job* reader = nullptr;
  bool ended = false;
  bool body_taken = false;
};

}  // namespace sluice::test::detail
