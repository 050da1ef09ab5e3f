#include <sluice/http/body/decode.hpp>

#include <sluice/http/body/reservation.hpp>
#include <sluice/http/media.hpp>
#include <sluice/reactive/detail/draining.hpp>
#include <sluice/reactive/operators/map.hpp>

namespace sluice::http {
namespace {

using detail::Item;
using detail::Site;
using detail::Source;

class DecodeStage final : public detail::Draining<detail::Operator> {
 public:
  template <class Make>
  DecodeStage(detail::Receiver& down, const Make& make, const DecodeLimits& limits)
      : Draining(down), decoder_(make()), reservation_(limits.total, limits.max_total) {}

  void on_next(Item item) noexcept override {
    awaiting_chunk_ = false;
    input_ = item.as<std::string_view>();
    input_is_borrowed_ = true;
    drain();
    if (!done()) keep_input();
  }

  void on_error(Error error) noexcept override {
    reservation_.resize(0);
    fail(std::move(error));
  }

  void on_complete() noexcept override {
    input_ended_ = true;
    drain();
  }

 private:
  void on_cancel() noexcept override {
    upstream_.cancel();
    reservation_.resize(0);
  }

  void pump() noexcept override {
    while (!done()) {
      if (ready_) {
        if (!claim()) return;
        emit(*std::exchange(ready_, std::nullopt));
        // The stage itself goes only when the turn ends. Other requests can reuse this memory while it is in the cache.
        if (finished_) decoder_.reset();
      } else if (finished_) {
        reservation_.resize(0);
        complete();
      } else if (input_.empty() && !input_ended_) {
        if (!std::exchange(awaiting_chunk_, true)) upstream_.request(1);
        return;
      } else if (spend()) {
        decode();
      } else {
        return;
      }
    }
  }

  void decode() noexcept {
    // An element that has to wait must not point into a chunk that is about to go.
    if (demand_ == 0) keep_input();
    finished_ = input_.empty();
    if (!attempt([this] { ready_ = finished_ ? decoder_->finish() : decoder_->next(input_); })) return on_cancel();
    std::optional<Error> failure = decoder_->failure();
    if (!failure && !reservation_.resize(decoder_->held())) failure = Reservation::refusal();
    if (!failure) return;
    on_cancel();
    fail(*std::move(failure));
  }

  void keep_input() {
    if (std::exchange(input_is_borrowed_, false)) input_ = kept_.assign(input_);
  }

  std::unique_ptr<BodyDecoder> decoder_;
  Reservation reservation_;
  std::string_view input_;
  std::string kept_;
  BodyDecoder::Decoded ready_;
  bool input_is_borrowed_ = false;
  bool awaiting_chunk_ = false;
  bool input_ended_ = false;
  bool finished_ = false;
};

class WholeBody final : public BodyDecoder {
 public:
  explicit WholeBody(std::size_t limit) noexcept : limit_(limit) {}

  // Only bytes that have arrived take memory, so a declared length cannot tie any up.
  Decoded next(std::string_view& input) override {
    if (input.size() > limit_ - body_.size()) return fail_as_too_large("the body", limit_);
    body_.append(std::exchange(input, {}));
    return std::nullopt;
  }

  Decoded finish() override { return Item::of(body_); }
  std::size_t held() const noexcept override { return body_.size(); }

 private:
  const std::size_t limit_;
  std::string body_;
};

template <class Decoder, class... Settings>
Source decode_as(Site site, Source chunks, const DecodeLimits& limits, Settings... settings) {
  return detail::make_operator<DecodeStage>(
      site, std::move(chunks),
      [limit = limits.max_element, settings...] { return std::make_unique<Decoder>(limit, settings...); }, limits);
}

template <class In, class Out>
Source convert_each(Site site, Source source, Out (*convert)(In)) {
  return detail::make_operator<detail::MapStage<In, Out, Out (*)(In)>>(site, std::move(source), convert);
}

}  // namespace

Source decode_with(Site site, Source chunks, DecoderFactory make, const DecodeLimits& limits) {
  return detail::make_operator<DecodeStage>(site, std::move(chunks), std::move(make), limits);
}

Source decode_whole(Site site, Source chunks, const DecodeLimits& limits) {
  return decode_as<WholeBody>(site, std::move(chunks), limits);
}

Source decode_bytes(Site site, Source chunks) {
  return convert_each(site, std::move(chunks), +[](std::string_view chunk) { return DataBuffer{std::string(chunk)}; });
}

Source decode_lines(Site site, Source chunks, const DecodeLimits& limits) {
  return convert_each(
      site, decode_as<LineSplitter>(site, std::move(chunks), limits, LineSplitter::Blank::keep),
      +[](TextPiece line) { return std::string(line.text); });
}

Source split_json(Site site, Source chunks, std::string_view type, const DecodeLimits& limits) {
  if (media::is_ndjson(type))
    return decode_as<LineSplitter>(site, std::move(chunks), limits, LineSplitter::Blank::skip);
  return decode_as<JsonSplitter>(site, std::move(chunks), limits);
}

bool has_json_elements(std::string_view type) noexcept {
  return type.empty() || media::is_json(type) || media::is_ndjson(type);
}

Error bad_element(const TextPiece& piece, const json::ParseError& error) {
  const bool is_line = piece.unit == TextPiece::Unit::line;
  std::string field = is_line ? piece.name() : '[' + std::to_string(piece.index) + ']';
  if (!error.path().empty())
    field.append(is_line ? ", " : (error.path().starts_with('[') ? "" : ".")).append(error.path());
  return ResponseStatusException({FieldError{std::move(field), std::string(error.reason())}});
}

}  // namespace sluice::http
