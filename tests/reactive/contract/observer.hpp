#pragma once

#include "world.hpp"

#include <sluice/reactive/detail/stage.hpp>

namespace contract {

/// What a subscriber saw.
struct Outcome {
  bool operator==(const Outcome&) const = default;

  std::string text() const { return sluice::detail::print(elements) + " " + end; }

  std::vector<std::string> elements;
  /// "complete", "error: <message>", "cancel", or "open" until one of those.
  std::string end = "open";
};

struct Habits {
  sluice::Demand first_request = sluice::unbounded;
  /// Requested from inside each `on_next`.
  sluice::Demand request_in_on_next = 0;
  /// Cancels inside the signal that brings this many elements; zero means `on_subscribe`. The default cuts off a
  /// stream that has no end.
  std::size_t cancel_at = 40;
};

/// A subscriber that checks every signal. It sits directly on the last stage, so nothing hides a broken rule.
class Observer final : sluice::detail::Receiver {
 public:
  Observer(World& world, const Pipeline& pipeline, Habits habits)
      : world_(world), print_(pipeline.print), is_mono_(pipeline.is_mono), habits_(habits) {
    const sluice::ContextScope scope(context_);
    upstream_.subscribe(pipeline.source, *this);
    world_.require(subscribed_, "subscribe returned before on_subscribe");
  }

  ~Observer() {
    const sluice::ContextScope scope(context_);
    upstream_.retire();
  }

  void request(sluice::Demand count) {
    if (count == 0) return;
    const sluice::ContextScope scope(context_);
    demand_ = sluice::detail::add_demand(demand_, count);
    upstream_.request(count);
  }

  void cancel() {
    if (!is_open()) return;
    const sluice::ContextScope scope(context_);
    outcome_.end = "cancel";
    upstream_.cancel();
  }

  bool is_open() const { return outcome_.end == "open"; }
  bool is_waiting() const { return is_open() && demand_ > 0; }
  const Outcome& outcome() const { return outcome_; }

 private:
  void on_subscribe(sluice::detail::StagePtr stage) noexcept override {
    world_.require(!std::exchange(subscribed_, true), "on_subscribe came twice");
    check_signal("on_subscribe");
    upstream_.adopt(std::move(stage));
    if (habits_.cancel_at == 0) cancel();
    request(habits_.first_request);
  }

  void on_next(sluice::detail::Item item) noexcept override {
    check_signal("on_next");
    world_.require(demand_ > 0, "more elements came than were requested");
    world_.require(!is_mono_ || outcome_.elements.empty(), "a Mono emitted twice");
    world_.require(!item.is<Value>() || item.as<Value>().n != -1, "an element was emitted after it was moved from");
    if (demand_ > 0) sluice::detail::use_one(demand_);
    outcome_.elements.push_back(print_(item));
    // As real subscribers do, which shows up an operator that goes on using what it has emitted.
    const sluice::detail::HeldItem taken(item);
    in_on_next_ = true;
    if (outcome_.elements.size() == habits_.cancel_at) cancel();
    request(habits_.request_in_on_next);
    in_on_next_ = false;
  }

  void on_error(sluice::Error error) noexcept override {
    check_signal("on_error");
    outcome_.end = std::string("error: ") + error.what();
  }

  void on_complete() noexcept override {
    check_signal("on_complete");
    outcome_.end = "complete";
  }

  void check_signal(const std::string& name) {
    world_.require(subscribed_, name + " came before on_subscribe");
    world_.require(is_open(), name + " came after the end");
    world_.require(!in_on_next_, name + " came inside on_next");
    world_.require_context(name.c_str());
  }

  World& world_;
  std::string (*const print_)(sluice::detail::Item);
  const bool is_mono_;
  const Habits habits_;
  const sluice::Context context_ = sluice::Context().put(context_key, true);
  sluice::detail::Upstream upstream_;
  Outcome outcome_;
  sluice::Demand demand_ = 0;
  bool subscribed_ = false;
  bool in_on_next_ = false;
};

}  // namespace contract
