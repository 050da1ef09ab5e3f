#include <sluice/http/gzip.hpp>

#include <sluice/http/media.hpp>
#include <sluice/http/text.hpp>
#include <sluice/reactive/detail/worker.hpp>

#define ZLIB_CONST
#include <zlib.h>

#include <new>

namespace sluice::http {
namespace {

class Deflater {
 public:
  explicit Deflater(int level) {
    constexpr int gzip_window_bits = MAX_WBITS + 16;
    constexpr int default_memory_level = 8;
    if (deflateInit2(&stream_, level, Z_DEFLATED, gzip_window_bits, default_memory_level, Z_DEFAULT_STRATEGY) != Z_OK) {
      throw std::bad_alloc();
    }
  }
  Deflater(const Deflater&) = delete;
  Deflater& operator=(const Deflater&) = delete;
  ~Deflater() { deflateEnd(&stream_); }

  /// `bytes` is under 4 GiB, and `flush` is one of zlib's modes.
  void write(std::string_view bytes, int flush, ByteBuffer& out) {
    constexpr uInt step = 8 * 1024;
    stream_.next_in = reinterpret_cast<const Bytef*>(bytes.data());
    stream_.avail_in = static_cast<uInt>(bytes.size());
    do {
      stream_.next_out = reinterpret_cast<Bytef*>(out.reserve(step));
      stream_.avail_out = step;
      deflate(&stream_, flush);
      out.commit(reinterpret_cast<char*>(stream_.next_out));
    } while (stream_.avail_out == 0);
  }

 private:
  z_stream stream_{};
};

class GzipExchange final : public detail::Root, public Exchange, private Responder {
 public:
  GzipExchange(Exchange& inner, int level) : inner_(inner), deflater_(level) { inner.set_responder(*this); }

  void read_body(BodyReader& reader) noexcept override { inner_.read_body(reader); }
  void pause_body() noexcept override { inner_.pause_body(); }
  void abandon_body() noexcept override { inner_.abandon_body(); }
  void set_responder(Responder& responder) noexcept override { responder_ = &responder; }
  void begin_stream(const ResponseHead& head) noexcept override { inner_.begin_stream(head); }
  Instant last_sent() const noexcept override { return inner_.last_sent(); }
  bool is_shutting_down() const noexcept override { return inner_.is_shutting_down(); }
  void end_stream() noexcept override { end(Ending::finish); }
  void abort() noexcept override { end(Ending::abort); }

  void respond(const ResponseHead& head, std::string_view body) noexcept override {
    begin_stream(head);
    plain_.append(body);
    end_stream();
  }

  ByteBuffer& stream_buffer() noexcept override {
    compressing_.schedule();
    return plain_;
  }

  bool has_room() noexcept override {
    room_awaited_ = plain_.size() >= slice_size;
    return !room_awaited_;
  }

 private:
  enum class Ending : std::uint8_t { not_yet, finish, abort };

  /// About a millisecond of work.
  static constexpr std::size_t slice_size = std::size_t{32} * 1024;

  void on_room() noexcept override { compressing_.schedule(); }

  void on_client_left() noexcept override {
    if (responder_ != nullptr) responder_->on_client_left();
  }

  void on_shutdown() noexcept override {
    if (responder_ != nullptr) responder_->on_shutdown();
  }

  void on_lost() noexcept override {
    stop();
    if (responder_ != nullptr) responder_->on_lost();
  }

  void abandon() noexcept override {
    inner_.abort();
    on_lost();
  }

  void end(Ending ending) noexcept {
    ending_ = ending;
    responder_ = nullptr;
    compressing_.schedule();
  }

  void compress_slice() noexcept {
    if (!inner_.has_room()) return;
    const std::string_view slice = plain_.view().substr(compressed_, slice_size);
    compressed_ += slice.size();
    // Spending the turn's budget makes streams take turns, however many there are.
    detail::this_thread.budget -= static_cast<int>(slice.size() * detail::Worker::turn_budget / slice_size);
    if (compressed_ < plain_.size()) {
      deflater_.write(slice, Z_NO_FLUSH, inner_.stream_buffer());
      return compressing_.schedule();
    }
    deflater_.write(slice, ending_ == Ending::finish ? Z_FINISH : Z_SYNC_FLUSH, inner_.stream_buffer());
    plain_.release();
    compressed_ = 0;
    if (ending_ == Ending::not_yet) {
      if (std::exchange(room_awaited_, false)) responder_->on_room();
      return;
    }
    stop();
    if (ending_ == Ending::abort) return inner_.abort();
    inner_.end_stream();
  }

  void stop() noexcept {
    compressing_.stop();
    retire();
  }

  Exchange& inner_;
  Responder* responder_ = nullptr;
  Deflater deflater_;
  ByteBuffer plain_;
  /// How much of `plain_` has been passed on.
  std::size_t compressed_ = 0;
  detail::Job compressing_{detail::callback<&GzipExchange::compress_slice>(this)};
  Ending ending_ = Ending::not_yet;
  bool room_awaited_ = false;
};

}  // namespace

bool prefers_gzip(std::string_view accept_encoding) noexcept {
  std::optional<double> gzip;
  std::optional<double> identity;
  double others = 0;
  while (!accept_encoding.empty()) {
    const std::string_view coding = take_item(accept_encoding, ',');
    if (media::is(coding, "gzip") || media::is(coding, "x-gzip")) gzip = media::quality(coding);
    if (media::is(coding, "identity")) identity = media::quality(coding);
    if (media::is(coding, "*")) others = media::quality(coding);
  }
  return gzip.value_or(others) > 0 && gzip.value_or(others) >= identity.value_or(others);
}

ByteBuffer gzip_whole(std::string_view bytes, int level) {
  ByteBuffer out;
  Deflater(level).write(bytes, Z_FINISH, out);
  return out;
}

Exchange& gzip_stream(Exchange& exchange, int level) { return *new GzipExchange(exchange, level); }

}  // namespace sluice::http
