#include <sluice/reactive/detail/splitter.hpp>

#include <sluice/reactive/detail/mailbox.hpp>

#include <algorithm>
#include <vector>

namespace sluice::detail {

/// The way back to a splitter, from parts that may be on other workers and may outlive it.
struct Splitter::Link final : Counted {
  explicit Link(Splitter& owner) noexcept : splitter(&owner) {}

  const std::shared_ptr<Mailbox> home = Worker::current().mailbox();
  const Context context = Context::current();
  /// Touched only at home. Null once it has stopped.
  Splitter* splitter;
};

/// The stream of parts.
class Splitter::PartsOut final : public Pipe {
 public:
  explicit PartsOut(Ref<Link> link) noexcept : Pipe(OverflowStrategy::unbounded_buffer()), link_(std::move(link)) {}

 private:
  void on_request(Demand count) noexcept override {
    Splitter* splitter = link_->splitter;
    if (splitter == nullptr) return;
    splitter->on_parts_requested(count);
    splitter->settle();
  }

  void on_close(bool /*cancelled*/) noexcept override {
    Splitter* splitter = link_->splitter;
    if (splitter == nullptr) return;
    splitter->wants_parts_ = false;
    splitter->settle();
  }

  const Ref<Link> link_;
};

// A part needs no bound of its own, since the splitter bounds what all of them hold.
Splitter::Part::Part(Splitter& splitter) noexcept : Pipe(OverflowStrategy::unbounded_buffer()), link_(splitter.link_) {}

Splitter::Part::~Part() = default;

template <class F>
void Splitter::Part::tell_splitter(F change, bool later) noexcept {
  if (later || !link_->home->is_current()) {
    link_->home->post([self = Ref<Part>::share(this), change] { self->tell_splitter(change); });
  } else if (Splitter* splitter = link_->splitter) {
    const ContextScope scope(link_->context);
    splitter->count(*this, -1);
    change(*this);
    splitter->count(*this, +1);
    if (gone_ && linked() && is_cancelled()) splitter->on_part_cancelled(*this);
    splitter->settle();
  }
}

void Splitter::Part::on_attach() noexcept {
  tell_splitter([](Part& part) { part.subscribed_ = true; });
}

void Splitter::Part::on_taken(Demand count) noexcept {
  tell_splitter([count](Part& part) { part.held_ -= count; });
}

void Splitter::Part::on_close(bool cancelled) noexcept {
  if (cancelled) tell_splitter([](Part& part) { part.gone_ = true; });
}

void Splitter::Part::on_unreachable() noexcept {
  const ContextScope scope(link_->context);
  // This runs inside a destructor, which is no place to run the source from.
  if (Pipe::abandon()) tell_splitter([](Part& part) { part.gone_ = true; }, true);
}

Splitter::Splitter(Site site, Demand prefetch, Demand allowance) noexcept
    : site_(site),
      prefetch_(prefetch),
      link_(make_ref<Link>(*this)),
      parts_out_(make_ref<PartsOut>(link_)),
      allowance_(allowance) {}

Splitter::~Splitter() {
  while (const Part* part = open_.pop_front()) part->release();
}

void Splitter::begin(Receiver& down, Source source) noexcept {
  parts_out_->subscribe(down, site_);
  if (!stopped_) start();
  upstream_.subscribe(std::move(source), *this);
}

void Splitter::on_subscribe(StagePtr upstream) noexcept {
  upstream_.adopt(std::move(upstream));
  if (stopped_) return upstream_.cancel();
  settle();
}

void Splitter::on_next(Item item) noexcept {
  try {
    route(item);
  } catch (...) {
    discard(item);
    return end(Error::current());
  }
  --awaited_;
  settle();
}

Source Splitter::open(Part& part) {
  part.retain();
  open_.push_back(part);
  count(part, +1);
  const auto let_go = [](Part* unreachable) { Ref<Part>::adopt(unreachable)->on_unreachable(); };
  part.retain();
  return make_source(site_, [site = site_, owned = std::unique_ptr<Part, decltype(let_go)>(&part, let_go)](
                                Receiver& down) { owned->subscribe(down, site); });
}

void Splitter::emit_announced() noexcept {
  while (!announced_.empty()) parts_out_->push(announced_.pop().item());
}

EmitResult Splitter::feed(Part& part, Item item) noexcept {
  const auto hold = [&](Demand elements) {
    count(part, -1);
    part.held_ += elements;
    count(part, +1);
  };
  hold(1);
  const EmitResult result = part.push(item);
  if (result != EmitResult::ok) hold(-1);
  return result;
}

void Splitter::close(Part& part, std::optional<Error> error) noexcept {
  count(part, -1);
  part.unlink();
  count(part, +1);
  Ref<Part>::adopt(&part)->finish(std::move(error));
}

void Splitter::count(const Part& part, int sign) noexcept {
  if (part.gone_) return;
  (part.subscribed_ ? held_ : parked_) += sign * part.held_;
  if (part.linked()) wanted_parts_ += sign;
  if (part.linked() && part.subscribed_) subscribed_parts_ += sign;
}

void Splitter::settle() noexcept {
  if (stopped_) return;
  if (!wants_parts_ && wanted_parts_ == 0) return stop();
  if (!upstream_.active()) return;

  Demand room = prefetch_ - awaited_ - held_ - parked_;
  const bool starving =
      room <= 0 && awaited_ == 0 && held_ == 0 && (subscribed_parts_ > 0 || (wants_parts_ && parts_out_->demand() > 0));
  if (starving) room = std::min(prefetch_, default_backlog - parked_);
  // A subscription may be on its way from another thread, so a full backlog gets some time to start moving.
  constexpr std::chrono::seconds patience{2};
  if (!starving || room > 0) {
    stall_.stop();
  } else if (!stall_.running()) {
    stall_.start(patience);
  }

  const Demand wanted = std::min(room, allowance_);
  if (wanted <= 0) return;
  if (allowance_ != unbounded) allowance_ -= wanted;
  awaited_ += wanted;
  upstream_.request(wanted);
}

void Splitter::give_up() noexcept {
  end(OverflowError(describe(site_) + " is stuck: " + std::to_string(parked_) +
                    " elements are waiting in groups or windows that nobody has subscribed to; give the flat_map "
                    "after it a concurrency of at least the number of groups that are open at once"));
}

void Splitter::end(std::optional<Error> error) noexcept {
  if (stopped_) {
    if (error) drop_error(*error);
    return;
  }
  stop();
  emit_announced();
  while (Part* part = open_.front()) close(*part, error);
  if (error) parts_out_->discard_waiting();
  parts_out_->finish(std::move(error));
}

void Splitter::stop() noexcept {
  stopped_ = true;
  link_->splitter = nullptr;
  stall_.stop();
  on_stop();
  upstream_.cancel();
  retire();
}

void Splitter::abandon() noexcept {
  const ContextScope scope(link_->context);
  stop();
  std::vector<Ref<Pipe>> unfinished{parts_out_};
  while (Part* part = open_.pop_front()) unfinished.emplace_back(Ref<Part>::adopt(part));
  // In the next turn, when this worker's subscribers have been cancelled, so that only those on others hear.
  link_->home->post([unfinished = std::move(unfinished)] {
    for (const Ref<Pipe>& pipe : unfinished)
      pipe->finish(RejectedError("the scheduler shut down before the stream ended"));
  });
}

}  // namespace sluice::detail
