#include <sluice/client/detail/reconnecting.hpp>

#include <sluice/client/errors.hpp>
#include <sluice/http/event_stream.hpp>
#include <sluice/reactive/detail/switching.hpp>
#include <sluice/reactive/operators/defer.hpp>

namespace sluice::detail {
namespace {

struct StreamPlan {
  Site site;
  Ref<const PreparedCall> call;
  std::vector<StatusRule> rules;
  Reconnect policy;
  FrameReader read;
};

/// Written during an attempt, perhaps on the call's loop, and read between attempts.
struct StreamPosition final : Counted {
  std::optional<std::string> last_id;
  std::optional<std::chrono::milliseconds> retry;
  bool has_opened = false;
  bool is_over = false;
};

class NotePositionStage final : public Operator {
 public:
  NotePositionStage(Receiver& down, const Ref<StreamPosition>& position) noexcept
      : Operator(down), position_(*position) {}

  void on_next(Item item) noexcept override {
    const http::EventFrame& frame = item.as<http::EventFrame>();
    if (frame.id) position_.last_id = frame.id;
    if (frame.retry) position_.retry = frame.retry;
    emit(item);
  }

 private:
  StreamPosition& position_;
};

Source read_attempt(const StreamPlan& plan, const Ref<StreamPosition>& position, const ReceivedResponse& response) {
  position->is_over = response.status == 204;
  if (position->is_over) return empty_source(plan.site);
  if (!response.is_event_stream) return error_source(plan.site, response.not_an_event_stream());
  position->has_opened = true;
  Source frames = http::split_events(plan.site, response.chunks(plan.site), response.limits());
  frames = make_operator<NotePositionStage>({nullptr}, std::move(frames), position);
  return response.decoded(plan.read(plan.site, std::move(frames), response.limits()));
}

Source make_attempt(const StreamPlan& plan, const Ref<StreamPosition>& position) {
  ClientRequest request = plan.call->request;
  if (position->last_id) request.remove_header("Last-Event-ID");
  if (position->last_id && !position->last_id->empty()) request.header("Last-Event-ID", *position->last_id);
  const ResponseReader read = with_status_rules(
      plan.site, plan.rules,
      [&plan, position](const ClientResponse& response) { return read_attempt(plan, position, response.state()); });
  return continue_with_many(plan.site, filtered_exchange(plan.call->with(std::move(request))),
                            [read](Item response) { return read(response.as<ClientResponse>()); });
}

class ReconnectStage final : public Switching {
 public:
  ReconnectStage(Receiver& down, const StreamPlan& plan) : Switching(down), plan_(plan) {}

  void begin() noexcept { upstream_.subscribe(next_attempt(), *this); }

  void on_complete() noexcept override {
    // A Sluice server would answer its own end mark with 204.
    if (position_->is_over || !position_->has_opened || position_->last_id == http::event_stream::end_id)
      return complete();
    failures_ = 0;
    wait();
  }

  void on_error(Error error) noexcept override {
    failures_ = position_->has_opened ? 0 : failures_ + 1;
    if (!may_pass(error) || failures_ > plan_.policy.max_failures) return fail(std::move(error));
    wait();
  }

 private:
  void on_cancel() noexcept override {
    delay_.stop();
    upstream_.cancel();
  }

  /// Whether the trouble may be gone next time.
  bool may_pass(const Error& error) const noexcept {
    using Kind = WebClientRequestException::Kind;
    if (const auto* lost = error.as<WebClientRequestException>())
      return lost->kind == Kind::connect || lost->kind == Kind::broken;
    if (const auto* answer = error.as<WebClientResponseException>()) {
      return answer->status >= 500 && (position_->has_opened || plan_.policy.on_server_error);
    }
    return error.is<TimeoutError>();
  }

  void wait() noexcept {
    using std::chrono::milliseconds;
    constexpr auto longest = std::chrono::duration_cast<milliseconds>(forever);
    const Duration asked = position_->retry ? std::min(*position_->retry, longest) : plan_.policy.delay;
    // However short the delay, a server that stays down is not hammered.
    const Duration back_off = failures_ == 0 ? milliseconds(0) : milliseconds(10 << std::min<Demand>(failures_, 8));
    delay_.start(std::max(asked, back_off));
  }

  void on_delay_over() noexcept { switch_to(next_attempt()); }

  Source next_attempt() {
    position_->has_opened = false;
    return defer_source({nullptr}, [this] { return make_attempt(plan_, position_); });
  }

  const StreamPlan& plan_;
  const Ref<StreamPosition> position_ = make_ref<StreamPosition>();
  Demand failures_ = 0;
  Timer delay_{callback<&ReconnectStage::on_delay_over>(this)};
};

}  // namespace

Source reconnecting(Site site, Ref<const PreparedCall> call, std::vector<StatusRule> rules, const Reconnect& policy,
                    FrameReader read) {
  return make_source(site, [plan = StreamPlan{site, std::move(call), std::move(rules), policy, read}](Receiver& down) {
    (new ReconnectStage(down, plan))->begin();
  });
}

}  // namespace sluice::detail
