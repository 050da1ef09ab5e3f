#pragma once

#include <sluice/http/message.hpp>
#include <sluice/reactive/error.hpp>

#include <cstdint>
#include <memory>

namespace sluice::detail {

struct RequestState;

/// How an exchange ended.
struct Outcome {
  /// Zero if no response was sent.
  int status = 0;
  std::uint64_t body_bytes = 0;
  /// False if the client left, or the body was aborted.
  bool finished = false;
};

/// A streamed body whose head has been sent. It lasts until `on_end`.
class LiveStream {
 public:
  /// Cancels the source, and ends the stream as if the source had failed.
  virtual void fail(Error error) noexcept = 0;

 protected:
  ~LiveStream() = default;
};

/// Lets a filter follow a request to the end of its body, whatever the response turns out to be, and at no cost
/// in reactive stages. It is called, and destroyed, on the request's loop.
class ResponseWatcher : public Pooled {
 public:
  /// Always first. The request must not be kept, or a long stream would hold on to it.
  virtual void on_start(RequestState& /*request*/) noexcept {}
  /// The last chance to add headers.
  virtual void on_head(http::ResponseHead& /*head*/) noexcept {}
  virtual void on_stream(LiveStream& /*stream*/) noexcept {}
  /// Always last.
  virtual void on_end(const Outcome& /*outcome*/) noexcept {}

 private:
  friend class ResponseWatchers;

  std::unique_ptr<ResponseWatcher> next_;
};

/// A request's watchers, the latest first.
class ResponseWatchers {
 public:
  bool empty() const noexcept { return first_ == nullptr; }
  void add(std::unique_ptr<ResponseWatcher> watcher) noexcept;

  void head(http::ResponseHead& head) noexcept;
  void stream(LiveStream& stream) noexcept;
  /// Leaves this empty.
  void end(const Outcome& outcome) noexcept;

 private:
  std::unique_ptr<ResponseWatcher> first_;
};

/// Adds a watcher to a request, from any thread.
void watch_response(const Ref<RequestState>& request, std::unique_ptr<ResponseWatcher> watcher);

}  // namespace sluice::detail
