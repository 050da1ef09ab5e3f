#include <sluice/web/detail/file_body.hpp>

#include <sluice/reactive/detail/worker.hpp>
#include <sluice/reactive/mono_sources.hpp>
#include <sluice/web/error_response.hpp>

#include <algorithm>

namespace sluice::detail {
namespace {

class FileSender final : public Root, private Receiver, private http::Responder, private LiveStream {
 public:
  FileSender(RequestState& request, http::Exchange& exchange, io::FileRegion region) noexcept
      : exchange_(&exchange),
        rest_(std::move(region)),
        watchers_(std::move(request.watchers)),
        by_kernel_(exchange.can_send_files()) {}

  void begin(const http::ResponseHead& head, bool head_only) noexcept {
    outcome_.status = head.status;
    exchange_->set_responder(*this);
    exchange_->begin_sized_stream(head, rest_.size);
    if (head_only) rest_.size = 0;
    watchers_.stream(*this);
    fetch_next();
  }

 private:
  static constexpr std::uint64_t smallest_slice = std::uint64_t{128} * 1024;
  static constexpr std::uint64_t largest_slice = std::uint64_t{8} * 1024 * 1024;

  void fetch_next() noexcept {
    if (exchange_ == nullptr || upstream_.active() || !exchange_->has_room()) return;
    if (rest_.size == 0) {
      outcome_.finished = true;
      std::exchange(exchange_, nullptr)->end_stream();
      return stop();
    }
    if (by_kernel_) fit_slice_to_client();
    slice_ = rest_.take(slice_size_);
    if (by_kernel_ && slice_.seems_loaded()) {
      outcome_.body_bytes += slice_.size;
      exchange_->send_file(slice_);
      return fetch_next();
    }
    const auto fetch = [slice = slice_, by_kernel = by_kernel_] {
      if (!by_kernel) return slice.read();
      slice.load();
      return std::string();
    };
    const ContextScope scope(context_);
    upstream_.subscribe(mono::from_callable(fetch).subscribe_on(bounded_elastic()).source(), *this);
  }

  /// Large slices save trips to the other thread, but one that waits long for a slow client could leave the cache.
  void fit_slice_to_client() noexcept {
    constexpr Duration brisk = std::chrono::milliseconds(250);
    const Instant started = std::exchange(slice_started_, now());
    slice_size_ = slice_started_ - started < brisk ? std::min(slice_size_ * 4, largest_slice)
                                                   : std::max(slice_size_ / 4, smallest_slice);
  }

  void on_subscribe(StagePtr upstream) noexcept override {
    upstream_.adopt(std::move(upstream));
    upstream_.request(1);
  }

  void on_next(Item item) noexcept override {
    outcome_.body_bytes += slice_.size;
    if (by_kernel_) return exchange_->send_file(slice_);
    exchange_->stream_buffer().append(item.as<std::string>());
  }

  void on_complete() noexcept override { fetch_next(); }
  void on_error(Error error) noexcept override { fail(std::move(error)); }

  void on_room() noexcept override { fetch_next(); }
  void on_client_left() noexcept override { stop(); }
  void abandon() noexcept override { stop(); }

  void on_lost() noexcept override {
    exchange_ = nullptr;
    stop();
  }

  void fail(Error error) noexcept override {
    log_aborted_response(error);
    stop();
  }

  void stop() noexcept {
    const ContextScope scope(context_);
    upstream_.cancel();
    if (exchange_ != nullptr) std::exchange(exchange_, nullptr)->abort();
    retire();
    watchers_.end(outcome_);
  }

  http::Exchange* exchange_;
  io::FileRegion rest_;
  io::FileRegion slice_;
  std::uint64_t slice_size_ = smallest_slice;
  Instant slice_started_ = now();
  Upstream upstream_;
  ResponseWatchers watchers_;
  Outcome outcome_;
  const Context context_ = Context::current();
  const bool by_kernel_;
};

}  // namespace

void send_file_body(RequestState& request, http::Exchange& exchange, const http::ResponseHead& head,
                    const FileBody& body) noexcept {
  (new FileSender(request, exchange, body.region))->begin(head, request.head.method == HttpMethod::HEAD);
}

}  // namespace sluice::detail
