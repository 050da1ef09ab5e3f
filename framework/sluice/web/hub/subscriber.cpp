#include <sluice/web/hub/subscriber.hpp>

#include <sluice/http/event_stream.hpp>

namespace sluice::hubs {

Subscriber::Subscriber(detail::Receiver& down, const Selection& selection)
    : Draining(down),
      has_own_id_(!selection.last_id.empty()),
      selection_(selection),
      reader_(selection, detail::callback<&Subscriber::wake>(this)) {}

// The place is taken now and not at the first request, so whatever is published after subscribing is delivered.
void Subscriber::start() noexcept {
  run_exclusively([this] {
    drain();
    open();
  });
}

void Subscriber::write_resume_point(ByteBuffer& out) {
  if (phase_ != Phase::following || notice_) return;
  reader_.refresh();
  const std::string id = format_id(reader_.position());
  http::event_stream::write_fields({.id = id}, out);
}

void Subscriber::pump() noexcept {
  try {
    while (!done() && step()) {
    }
  } catch (...) {
    awaited_.cancel();
    fail(Error::current());
  }
}

void Subscriber::wake() noexcept {
  const ContextScope scope(context_);
  drain();
}

bool Subscriber::step() {
  if (notice_) {
    if (!claim()) return false;
    const EntryRef notice = std::move(notice_);
    deliver({notice.get()});
    return true;
  }
  if (phase_ == Phase::following) [[likely]] {
    return follow();
  }
  if (phase_ == Phase::seeking) return seek();
  return phase_ == Phase::opening && begin();
}

bool Subscriber::seek() {
  if (resume()) return true;
  if (std::exchange(has_asked_store_, true) && !spend()) return false;
  phase_ = Phase::awaiting_store;
  awaited_.subscribe(selection_.core->catch_up().source(), *this);
  return true;
}

bool Subscriber::begin() {
  if (selection_.snapshot) {
    phase_ = Phase::awaiting_snapshot;
    awaited_.subscribe(selection_.snapshot, *this);
  } else {
    announce(Entry::Kind::mark);
  }
  return true;
}

bool Subscriber::follow() {
  const std::optional<std::span<const Slot>> run = reader_.peek_run();
  if (!run) return follow_one();
  if (run->empty() || !may_produce()) return false;
  pass(*run->back().entry);
  deliver({run->front().entry.get(), run->subspan(1)});
  return true;
}

bool Subscriber::follow_one() {
  if (demand_ == 0 && !reader_.is_ending()) return false;
  const Found found = reader_.peek();
  switch (found.kind) {
    case Found::Kind::event:
      if (!may_produce()) return false;
      pass(*found.entry);
      deliver({found.entry});
      return true;
    case Found::Kind::skipped: return spend();
    case Found::Kind::gap:
      if (reader_.skip_expired_through(replay_end_)) return true;
      reset_ = Reset::expired;
      phase_ = Phase::seeking;
      return true;
    case Found::Kind::ended: complete(); break;
    case Found::Kind::caught_up: break;
  }
  return false;
}

bool Subscriber::resume() {
  const std::optional<Position> position = has_own_id_ ? parse_id(selection_.last_id) : std::nullopt;
  if (!position || !reader_.seek(*position)) return false;
  has_own_id_ = false;
  if (reader_.refresh() || selection_.latest_only) {
    announce(Entry::Kind::mark);
  } else {
    reset_ = Reset::expired;
    phase_ = Phase::seeking;
  }
  return true;
}

// The place is fixed before the reset is sent or the snapshot is read, so neither can be followed by a gap.
void Subscriber::start_at(Position head) {
  if (resume()) return;
  if (!reader_.seek(head)) {
    // The history has restarted since the store answered.
    phase_ = Phase::seeking;
    return;
  }
  if (selection_.from_history) {
    replay_end_ = head.sequence;
    reader_.seek_oldest();
  }
  if (std::exchange(has_own_id_, false)) reset_ = Reset::unknown;
  if (reset_ != Reset::none) {
    announce(Entry::Kind::reset, {.name = reset_name, .data = reset_ == Reset::unknown ? "unknown" : "expired"});
  }
  phase_ = Phase::opening;
}

void Subscriber::announce(Entry::Kind kind, const Record& record) {
  notice_ = detail::make_ref<Entry>(kind, reader_.position(), record);
  phase_ = Phase::following;
}

void Subscriber::on_subscribe(detail::StagePtr upstream) noexcept {
  awaited_.adopt(std::move(upstream));
  awaited_.request(unbounded);
}

void Subscriber::on_next(detail::Item item) noexcept {
  if (phase_ == Phase::awaiting_store) return start_at(item.as<Position>());
  announce(Entry::Kind::snapshot, {.name = snapshot_name, .data = item.as<std::string>()});
}

void Subscriber::on_complete() noexcept {
  if (phase_ == Phase::awaiting_store) return fail(IllegalStateError("a hub's store gave no position"));
  if (phase_ == Phase::awaiting_snapshot) announce(Entry::Kind::mark);
  drain();
}

}  // namespace sluice::hubs
