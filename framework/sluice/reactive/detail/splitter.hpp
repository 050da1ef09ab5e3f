#pragma once

#include <sluice/reactive/detail/pipe.hpp>
#include <sluice/reactive/detail/worker.hpp>

namespace sluice::detail {

/// Deals one source's elements out to parts, each a Flux for one subscriber on any worker, and emits the parts.
/// The source runs on while either the stream of parts or an open part is wanted, so it belongs to its worker.
///
/// The source is asked for more as the parts' subscribers take elements. If all that was read is in parts that nobody
/// has subscribed to, and another subscriber is kept waiting by that, it reads on as far as `default_backlog`.
/// If that does not help either, the stream fails rather than hang.
class Splitter : public Root, public Receiver {
 public:
  ~Splitter() override;

  void begin(Receiver& down, Source source) noexcept;

  void on_subscribe(StagePtr upstream) noexcept final;
  void on_next(Item item) noexcept final;
  void on_error(Error error) noexcept final { end(std::move(error)); }
  void on_complete() noexcept final { end(std::nullopt); }
  void abandon() noexcept final;

 protected:
  struct Link;

  class Part : public Pipe, public ListLink {
   public:
    explicit Part(Splitter& splitter) noexcept;
    ~Part() override;

   private:
    friend class Splitter;

    void on_attach() noexcept override;
    void on_taken(Demand count) noexcept override;
    void on_close(bool cancelled) noexcept override;
    void on_unreachable() noexcept;
    template <class F>
    void tell_splitter(F change, bool later = false) noexcept;

    const Ref<Link> link_;
    // What the splitter has heard of it. Touched only on the splitter's worker.
    Demand held_ = 0;
    bool subscribed_ = false;
    bool gone_ = false;
  };

  /// Up to `prefetch` elements are read ahead, and `allowance` in all until `allow` adds to it.
  Splitter(Site site, Demand prefetch, Demand allowance) noexcept;

  virtual void start() noexcept {}
  /// Deals out one element. If it throws, the stream fails.
  virtual void route(Item item) = 0;
  virtual void on_parts_requested(Demand /*count*/) noexcept {}
  virtual void on_part_cancelled(Part& /*part*/) noexcept {}
  virtual void on_stop() noexcept {}

  /// Adds `part` to the open ones, and returns the source that reads it.
  Source open(Part& part);
  /// Queues a Flux around such a source, for `emit_announced`.
  void announce(Item flux) { announced_.push(flux); }
  void emit_announced() noexcept;
  /// Moves from `item` only if the result is `ok`. A part that can no longer get a subscriber gives
  /// `fail_zero_subscriber`.
  EmitResult feed(Part& part, Item item) noexcept;
  /// Ends an open part. It may be freed by this.
  void close(Part& part, std::optional<Error> error = std::nullopt) noexcept;
  void allow(Demand count) noexcept { allowance_ = add_demand(allowance_, count); }
  /// Asks the source for what there is room for, or cancels it if nothing is wanted any more.
  void settle() noexcept;

  bool wants_parts() const noexcept { return wants_parts_ && !stopped_; }
  bool has_unrequested_parts() const noexcept { return parts_out_->has_surplus(); }

  /// Oldest first. Each is kept alive by being here.
  List<Part> open_;

 private:
  class PartsOut;

  void count(const Part& part, int sign) noexcept;
  void end(std::optional<Error> error) noexcept;
  void stop() noexcept;
  void give_up() noexcept;

  const Site site_;
  const Demand prefetch_;
  const Ref<Link> link_;
  const Ref<Pipe> parts_out_;
  Upstream upstream_;
  ItemQueue announced_;
  Demand allowance_;
  /// Elements that were requested and have not come; that wait in parts with a subscriber; and in parts without.
  Demand awaited_ = 0;
  Demand held_ = 0;
  Demand parked_ = 0;
  /// Open parts that have or may yet get a subscriber, and those that have one.
  Demand wanted_parts_ = 0;
  Demand subscribed_parts_ = 0;
  bool wants_parts_ = true;
  bool stopped_ = false;
  Timer stall_{callback<&Splitter::give_up>(this)};
};

/// A step after `upstream`, which starts a `SplitterType(site, settings...)` for each subscription.
template <class SplitterType, class... Settings>
Source make_splitter(Site site, Source upstream, Settings... settings) {
  WorkerPool* placement = upstream->placement();
  auto subscribe = [site, upstream = std::move(upstream), ... settings = std::move(settings)](Receiver& down) {
    (new SplitterType(site, settings...))->begin(down, upstream);
  };
  return make_source(site, std::move(subscribe), placement);
}

}  // namespace sluice::detail
