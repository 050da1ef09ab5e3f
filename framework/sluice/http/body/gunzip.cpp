#include <sluice/http/body/gunzip.hpp>

#include <sluice/http/body/decode.hpp>

#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <new>

namespace sluice::http {
namespace {

class GzipDecoder final : public BodyDecoder {
 public:
  GzipDecoder() {
    constexpr int gzip_window_bits = MAX_WBITS + 16;
    if (inflateInit2(&stream_, gzip_window_bits) != Z_OK) throw std::bad_alloc();
  }
  ~GzipDecoder() override { inflateEnd(&stream_); }

  Decoded next(std::string_view& input) override {
    if (std::exchange(left_a_used_byte_, false)) input.remove_prefix(1);
    const char* const end = input.data() + input.size();
    stream_.next_in = reinterpret_cast<const Bytef*>(input.data());
    stream_.avail_in = static_cast<uInt>(input.size());
    stream_.next_out = reinterpret_cast<Bytef*>(output_.data());
    stream_.avail_out = static_cast<uInt>(output_.size());
    if (!inflate_members()) return fail(400, "the body is not valid gzip");
    // zlib may have more to give from input that it has taken, and a decoder is only called while input is left.
    left_a_used_byte_ = stream_.avail_out == 0;
    const std::size_t left = stream_.avail_in + (left_a_used_byte_ ? 1 : 0);
    input = {end - left, left};
    piece_ = {output_.data(), output_.size() - stream_.avail_out};
    if (piece_.empty()) return std::nullopt;
    // A piece is far more work than an element, and a small body can hold very many.
    detail::this_thread.budget -= static_cast<int>(piece_.size() / 256);
    return detail::Item::of(piece_);
  }

  Decoded finish() override { return in_member_ ? fail(400, "the body ends inside its gzip data") : std::nullopt; }

 private:
  bool inflate_members() noexcept {
    while (stream_.avail_out > 0 && (in_member_ || stream_.avail_in > 0)) {
      const int result = inflate(&stream_, Z_SYNC_FLUSH);
      in_member_ = result != Z_STREAM_END;
      if (in_member_) return result == Z_OK || result == Z_BUF_ERROR;
      inflateReset(&stream_);
    }
    return true;
  }

  z_stream stream_{};
  std::array<char, std::size_t{16} * 1024> output_;
  std::string_view piece_;
  bool in_member_ = false;
  bool left_a_used_byte_ = false;
};

}  // namespace

detail::Source gunzip(detail::Site site, detail::Source chunks) {
  return decode_with(site, std::move(chunks), [] { return std::make_unique<GzipDecoder>(); }, {});
}

}  // namespace sluice::http
