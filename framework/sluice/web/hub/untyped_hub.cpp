#include <sluice/web/hub/untyped_hub.hpp>

#include <sluice/reactive/logging.hpp>
#include <sluice/reactive/mono_sources.hpp>
#include <sluice/web/hub/core.hpp>

namespace sluice::hubs {
namespace {

/// A record that waits for its Mono to be subscribed, and tells the log if that never happens.
class Draft final : public detail::Counted {
 public:
  Draft(std::shared_ptr<Core> core, detail::Site site, const Record& record)
      : core_(std::move(core)),
        site_(site),
        topic_(record.topic),
        name_(record.name),
        data_(record.data),
        completes_topic_(record.completes_topic) {}

  ~Draft() override {
    if (sent_.load(std::memory_order_relaxed)) return;
    const std::string site = detail::describe(site_);
    if (!core_->is_first_lapse(site)) return;
    logging::warning(site + " did nothing, because its Mono was never subscribed; return or subscribe it, or use " +
                     site_.name + "_and_forget");
  }

  Mono<void> send() const {
    sent_.store(true, std::memory_order_relaxed);
    return core_->append({topic_, name_, data_, completes_topic_});
  }

 private:
  const std::shared_ptr<Core> core_;
  const detail::Site site_;
  const std::string topic_;
  const std::string name_;
  const std::string data_;
  const bool completes_topic_;
  mutable std::atomic<bool> sent_ = false;
};

}  // namespace

UntypedHub::UntypedHub(HubSettings settings) : core_(std::make_shared<Core>(std::move(settings))) {}

Mono<void> UntypedHub::complete(std::string_view topic, detail::Where where) const {
  return append_when_subscribed({"complete", where}, {.topic = topic, .completes_topic = true});
}

void UntypedHub::complete_and_forget(std::string_view topic) const {
  append_now({.topic = topic, .completes_topic = true});
}

Mono<std::string> UntypedHub::current_id() const {
  return mono::defer([core = core_] { return core->catch_up(); }).map([](Position head) { return format_id(head); });
}

HubStatistics UntypedHub::statistics() const {
  HubStatistics statistics = core_->history().statistics();
  statistics.subscribers = core_->subscribers;
  return statistics;
}

Mono<void> UntypedHub::append_when_subscribed(detail::Site site, const Record& record) const {
  return Mono<void>(detail::defer_source(
      site, [draft = detail::make_ref<Draft>(core_, site, record)] { return draft->send().source(); }));
}

void UntypedHub::append_now(const Record& record) const {
  Mono<void> stored = core_->append(record);
  // The store must outlast the call, even if this is the last handle.
  if (!stored.state().is_ready_empty()) stored.subscribe([core = core_](auto&& /*no value*/) {});
}

}  // namespace sluice::hubs
