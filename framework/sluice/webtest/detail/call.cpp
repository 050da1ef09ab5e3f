#include <sluice/webtest/detail/call.hpp>

#include <sluice/reactive/detail/mailbox.hpp>
#include <sluice/reactive/detail/stage.hpp>
#include <sluice/reactive/operators/hop.hpp>
#include <sluice/test/assertion_error.hpp>
#include <sluice/test/detail/driver.hpp>
#include <sluice/test/detail/script.hpp>
#include <sluice/webtest/detail/reply_sources.hpp>

namespace sluice::test::detail {
namespace {

class Taker final : private Receiver {
 public:
  Taker(const Source& source, const Function<void(Item)>& take) : take_(take) { upstream_.subscribe(source, *this); }
  ~Taker() { upstream_.retire(); }

  std::optional<Error> failure;
  bool ended = false;

 private:
  void on_subscribe(StagePtr stage) noexcept override {
    upstream_.adopt(std::move(stage));
    upstream_.request(unbounded);
  }

  void on_next(Item item) noexcept override { take_(item); }

  void on_error(Error error) noexcept override {
    failure = std::move(error);
    ended = true;
  }

  void on_complete() noexcept override { ended = true; }

  const Function<void(Item)>& take_;
  Upstream upstream_;
};

}  // namespace

void Call::Line::hang_up() const {
  home->post([left = reply] { left->hang_up(); });
}

Call::Call(std::shared_ptr<Destination> destination, OutgoingRequest request, Duration timeout, Where where)
    : destination_(std::move(destination)),
      name_(std::string(name(request.method)) + ' ' + request.target),
      timeout_(timeout) {
  line_->home = destination_->home();
  try {
    is_virtual_ = destination_->time() != nullptr;
    destination_->send(std::move(request), line_->reply, timeout);
  } catch (const std::exception& refusal) {
    fail(where, refusal.what());
  }
  await(from_home(head_source(line_->reply)), {}, "the response", where);
}

const std::string& Call::body(Where where) {
  if (!body_) {
    const auto whole = [where](Source chunks) {
      return http::decode_whole({"body", where}, std::move(chunks), body_limits);
    };
    await(stream(whole), [this](Item item) { body_ = item.take<std::string>(); }, "the whole body", where);
  }
  return *body_;
}

Source Call::stream(const Decoding& decode) const {
  if (!body_) return from_home(decode(chunk_source(line_->reply)));
  const auto replay = std::make_shared<Reply>();
  replay->inbox.append(*body_);
  replay->end();
  return decode(chunk_source(replay));
}

void Call::disconnect() {
  line_->hang_up();
  if (!is_virtual_) return;
  // Its end takes the turns that are ready.
  const Driver driver(false, timeout_);
}

std::string Call::excerpt(Where where) {
  constexpr std::size_t longest = 1000;
  if (!body_ && !head().headers.view().contains("content-length")) return {};
  try {
    const std::string& text = body(where);
    if (text.empty()) return {};
    return "\n  body:     " + text.substr(0, longest) + (text.size() > longest ? "..." : "");
  } catch (const AssertionError&) {
    return {};
  }
}

void Call::fail(Where where, const std::string& problem) const { throw AssertionError(where, name_ + ": " + problem); }

Source Call::from_home(Source source) const {
  const Site site = source->site();
  return make_source(site, [line = line_, source = std::move(source), is_virtual = is_virtual_](Receiver& down) {
    if (!is_virtual || line->home->is_current()) return subscribe_at(line->home, source, down);
    // Nothing would take the turns of the router's worker, so this subscriber would wait for ever.
    subscribe_failed(down, IllegalStateError("a router's response arrives in virtual time, while its client exists; "
                                             "read it with StepVerifier or expect_body_list, not with block()"));
  });
}

void Call::await(const Source& source, const Function<void(Item)>& take, const char* awaited, Where where) const {
  Driver driver(false, timeout_);
  Taker taker(source, take);
  while (!taker.ended) {
    if (driver.has_timed_out()) fail(where, "timed out after " + show_duration(timeout_) + " waiting for " + awaited);
    // A real server is no reason to move a virtual clock that the test may also have.
    driver.step_towards(driver.is_virtual() && !is_virtual_ ? now() : Instant::max());
  }
  if (taker.failure) fail(where, std::string("could not read ") + awaited + ": " + taker.failure->what());
}

}  // namespace sluice::test::detail
