#include <sluice/reactive/operators/window.hpp>

#include <sluice/reactive/detail/splitter.hpp>

#include <algorithm>
#include <deque>

namespace sluice::detail {
namespace {

/// Gives each element to every open window.
class WindowSplitter : public Splitter {
 protected:
  WindowSplitter(Site site, WindowElements elements, Demand prefetch, Demand allowance) noexcept
      : Splitter(site, prefetch, allowance), elements_(elements) {}

  /// Returns whether there was anyone to open it for.
  bool open_window() {
    if (!wants_parts()) return false;
    HeldItem flux;
    elements_.wrap(open(*make_ref<Part>(*this)), flux);
    announce(flux.item());
    return true;
  }

  void deal(Item item) {
    Part* window = open_.front();
    if (window == nullptr) return discard(item);
    for (; Part* next = open_.after(*window); window = next) {
      HeldItem copy;
      elements_.copy(item, copy);
      feed(*window, copy.item());
    }
    if (feed(*window, item) != EmitResult::ok) discard(item);
  }

 private:
  const WindowElements elements_;
};

class CountedWindows final : public WindowSplitter {
 public:
  CountedWindows(Site site, WindowElements elements, Demand size, Demand skip) noexcept
      : WindowSplitter(site, elements, default_backlog, 0), size_(size), skip_(skip) {}

 private:
  void on_parts_requested(Demand count) noexcept override {
    if (!std::exchange(requested_, true)) {
      allow(size_);
      if (count != unbounded) --count;
    }
    allow(count > unbounded / skip_ ? unbounded : count * skip_);
  }

  void route(Item item) override {
    if (seen_++ % skip_ == 0) open_window();
    emit_announced();
    deal(item);
    if (seen_ >= size_ && (seen_ - size_) % skip_ == 0 && !open_.empty()) close(*open_.front());
  }

  const Demand size_;
  const Demand skip_;
  Demand seen_ = 0;
  bool requested_ = false;
};

class TimedWindows final : public WindowSplitter {
 public:
  TimedWindows(Site site, WindowElements elements, Duration span, Duration shift, Demand max_size) noexcept
      : WindowSplitter(site, elements, prefetch, unbounded), span_(span), shift_(shift), max_size_(max_size) {}

 private:
  static constexpr Demand prefetch = 256;

  void start() noexcept override { turn_over(now(), false, true); }

  void route(Item item) override {
    deal(item);
    if (++size_ >= max_size_ && !open_.empty()) turn_over(now(), true, true);
  }

  void tick() noexcept {
    const Instant due = next_deadline();
    const bool backed_up = wants_parts() && has_unrequested_parts();
    const bool opens = next_open_ <= due && !backed_up;
    bool closes = !closings_.empty() && closings_.front() <= due;
    if (next_open_ <= due) next_open_ = after(due, shift_);
    // The last window stays open in place of any that were not opened, so that no element is lost.
    if (closes && closings_.size() == 1 && !opens && wants_parts() && (backed_up || shift_ <= span_)) {
      closings_.front() = next_open_;
      closes = false;
    }
    turn_over(due, closes, opens);
  }

  /// Subscribers are told last, when the next window is ready for any element that they cause.
  void turn_over(Instant time, bool closes, bool opens) noexcept {
    if (closes) closings_.pop_front();
    if (opens) {
      next_open_ = after(time, shift_);
      size_ = 0;
      if (open_window()) closings_.push_back(after(time, span_));
    }
    timer_.start_at(next_deadline());
    if (closes) close(*open_.front());
    emit_announced();
    settle();
  }

  Instant next_deadline() const noexcept {
    return closings_.empty() ? next_open_ : std::min(next_open_, closings_.front());
  }

  void on_stop() noexcept override { timer_.stop(); }

  const Duration span_;
  const Duration shift_;
  const Demand max_size_;
  Demand size_ = 0;
  Instant next_open_;
  /// When each open window closes.
  std::deque<Instant> closings_;
  Timer timer_{callback<&TimedWindows::tick>(this)};
};

void check_overlap(const Site& site, WindowElements elements, bool overlap) {
  if (overlap && elements.copy == nullptr) {
    throw std::invalid_argument(describe(site) + ": windows can overlap only if their elements can be copied");
  }
}

}  // namespace

Source window_by_count(Site site, Source source, WindowElements elements, Demand size, Demand skip) {
  if (size <= 0 || skip <= 0) throw std::invalid_argument(describe(site) + ": size and skip must be at least 1");
  check_overlap(site, elements, skip < size);
  return make_splitter<CountedWindows>(site, std::move(source), elements, size, skip);
}

Source window_by_time(Site site, Source source, WindowElements elements, Duration span, Duration shift,
                      Demand max_size) {
  if (span <= Duration::zero() || shift <= Duration::zero() || max_size <= 0) {
    throw std::invalid_argument(describe(site) + ": sizes and durations must be positive");
  }
  check_overlap(site, elements, shift < span);
  return make_splitter<TimedWindows>(site, std::move(source), elements, span, shift, max_size);
}

}  // namespace sluice::detail
