#include <sluice/reactive/operators/buffer.hpp>

#include <sluice/reactive/detail/arguments.hpp>
#include <sluice/reactive/detail/queueing.hpp>

namespace sluice::detail {
namespace {

constexpr Demand multiply_demand(Demand a, Demand b) noexcept { return a > unbounded / b ? unbounded : a * b; }

class Batching : public Queueing {
 public:
  void begin(const Source& source) noexcept { follow(main_, source, 0); }

 protected:
  Batching(Receiver& down, Pack pack, Demand skip = unbounded) noexcept : Queueing(down), pack_(pack), skip_(skip) {}

  Demand open_size() const noexcept { return static_cast<Demand>(open_.size()); }

  void close_batch() noexcept {
    if (!open_.empty()) attempt([this] { deliver(pack_(open_, static_cast<std::size_t>(skip_)).item()); });
  }

  /// Requests what it takes to have `wanted` elements on their way.
  void keep_requested(Demand wanted) noexcept {
    if (wanted <= outstanding_) return;
    const Demand more = wanted == unbounded ? unbounded : wanted - outstanding_;
    outstanding_ = wanted;
    main_.request(more);
  }

  void on_input_complete(Input& /*from*/) noexcept override {
    while (!open_.empty()) close_batch();
    finish();
  }

  void on_stop() noexcept override { open_.discard(); }

  const Pack pack_;
  /// How many elements a batch leaves behind it. The rest also start the next.
  const Demand skip_;
  Demand outstanding_ = 0;
  ItemQueue open_;
  Input main_{*this};
};

class BufferStage final : public Batching {
 public:
  BufferStage(Receiver& down, Pack pack, Demand size, Demand skip) noexcept : Batching(down, pack, skip), size_(size) {}

 private:
  void on_demand(Demand count) noexcept override {
    if (std::exchange(started_, true)) return main_.request(multiply_demand(count, skip_));
    main_.request(count == unbounded ? unbounded : add_demand(size_, multiply_demand(count - 1, skip_)));
  }

  void on_input_next(Input& /*from*/, Item item) noexcept override {
    if (gap_ > 0) {
      --gap_;
      return discard(item);
    }
    open_.push(item);
    if (open_size() < size_) return;
    gap_ = skip_ - size_;
    close_batch();
  }

  const Demand size_;
  Demand gap_ = 0;
  bool started_ = false;
};

class BufferTimeoutStage final : public Batching {
 public:
  BufferTimeoutStage(Receiver& down, Pack pack, Demand size, Duration wait) noexcept
      : Batching(down, pack), size_(size), wait_(wait) {}

 private:
  void on_demand(Demand /*count*/) noexcept override {
    advance();
    keep_requested(multiply_demand(unmet(), size_));
  }

  void on_input_next(Input& /*from*/, Item item) noexcept override {
    use_one(outstanding_);
    open_.push(item);
    if (open_size() == size_) {
      timer_.stop();
      close_batch();
    } else if (open_size() == 1) {
      timer_.start(wait_);
    }
  }

  void advance() noexcept override {
    if (!timer_.running() && unmet() > 0) close_batch();
  }

  void on_stop() noexcept override {
    timer_.stop();
    Batching::on_stop();
  }

  const Demand size_;
  const Duration wait_;
  Timer timer_{callback<&BufferTimeoutStage::drain>(this)};
};

class BufferAtStage final : public Batching {
 public:
  BufferAtStage(Receiver& down, Pack pack, const Source& boundaries) noexcept
      : Batching(down, pack), boundary_source_(boundaries) {}

  void begin(const Source& source) noexcept {
    open_now();
    if (!stopped()) boundaries_.subscribe(boundary_source_, unbounded);
    if (!stopped()) main_.subscribe(source, outstanding_);
  }

 private:
  static constexpr Demand window = 256;

  void on_input_next(Input& from, Item item) noexcept override {
    if (&from == &main_) {
      use_one(outstanding_);
      open_.push(item);
    } else {
      due_ = !open_.empty();
    }
    drain();
  }

  void advance() noexcept override {
    if (unmet() > 0 && std::exchange(due_, false)) close_batch();
    if (unmet() > 0 && outstanding_ <= window / 4) keep_requested(unmet() == unbounded ? unbounded : window);
  }

  const Source& boundary_source_;
  Input boundaries_{*this};
  bool due_ = false;
};

class BufferWhereStage final : public Batching {
 public:
  BufferWhereStage(Receiver& down, Pack pack, const CutFor& cut_for) noexcept
      : Batching(down, pack), cut_for_(cut_for) {}

 private:
  void on_input_next(Input& /*from*/, Item item) noexcept override {
    Cut cut = Cut::none;
    attempt([&] { cut = cut_for_(state_, item); });
    if (cut == Cut::before) close_batch();
    if (cut == Cut::instead || stopped()) {
      discard(item);
    } else {
      open_.push(item);
    }
    if (cut == Cut::after || cut == Cut::instead) close_batch();
    use_one(outstanding_);
    drain();
  }

  void advance() noexcept override {
    if (unmet() > 0) keep_requested(unmet() == unbounded ? unbounded : 1);
  }

  const CutFor& cut_for_;
  HeldItem state_;
};

}  // namespace

Source buffer(Site site, Source source, Pack pack, Demand size, Demand skip) {
  require_positive(site, "the size", size);
  require_positive(site, "skip", skip);
  return make_queueing<BufferStage>(site, std::move(source), pack, size, skip);
}

Source buffer_timeout(Site site, Source source, Pack pack, Demand size, Duration wait) {
  require_positive(site, "the size", size);
  require_positive(site, "the time", wait);
  return make_queueing<BufferTimeoutStage>(site, std::move(source), pack, size, wait);
}

Source buffer_at(Site site, Source source, Pack pack, Source boundaries) {
  return make_queueing<BufferAtStage>(site, std::move(source), pack, std::move(boundaries));
}

Source buffer_where(Site site, Source source, Pack pack, CutFor cut_for) {
  return make_queueing<BufferWhereStage>(site, std::move(source), pack, std::move(cut_for));
}

}  // namespace sluice::detail
