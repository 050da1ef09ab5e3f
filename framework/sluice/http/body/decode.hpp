#pragma once

#include <sluice/http/body/splitters.hpp>
#include <sluice/http/data_buffer.hpp>
#include <sluice/http/limits.hpp>
#include <sluice/json/parse.hpp>
#include <sluice/reactive/detail/function.hpp>
#include <sluice/reactive/detail/stage.hpp>

#include <atomic>
#include <memory>

// Operators that decode a body under back-pressure, for servers and clients alike. Their source, `chunks`, emits
// std::string_views that last only for the signal. Bad input fails with a ResponseStatusException.
namespace sluice::http {

struct DecodeLimits {
  /// For a whole body, or one element of a streamed one.
  std::size_t max_element = Limits().max_body;
  std::size_t max_json_depth = Limits().max_json_depth;
  /// If set, the bytes that all decoders hold, kept within `max_total`. `chunks` must keep it alive.
  std::atomic<std::size_t>* total = nullptr;
  std::size_t max_total = 0;
};

using DecoderFactory = detail::Function<std::unique_ptr<BodyDecoder>()>;

/// The elements of a decoder that is made for each subscription. It reads at most one element ahead of demand.
detail::Source decode_with(detail::Site site, detail::Source chunks, DecoderFactory make, const DecodeLimits& limits);

/// One std::string.
detail::Source decode_whole(detail::Site site, detail::Source chunks, const DecodeLimits& limits);
/// A DataBuffer for each chunk.
detail::Source decode_bytes(detail::Site site, detail::Source chunks);
/// A std::string for each line.
detail::Source decode_lines(detail::Site site, detail::Source chunks, const DecodeLimits& limits);
/// A TextPiece for each value of NDJSON, if that is the type, or else of a JSON array.
detail::Source split_json(detail::Site site, detail::Source chunks, std::string_view type, const DecodeLimits& limits);

/// Whether a body of this type, or of none, is JSON or NDJSON.
bool has_json_elements(std::string_view type) noexcept;

Error bad_element(const TextPiece& piece, const json::ParseError& error);

template <class T>
class ParseElementStage final : public detail::Operator {
 public:
  ParseElementStage(detail::Receiver& down, json::ReadOptions options) noexcept : Operator(down), options_(options) {}

  void on_next(detail::Item item) noexcept override {
    attempt([&] {
      const TextPiece& piece = item.as<TextPiece>();
      json::Result<T> parsed = json::parse<T>(piece.text, options_);
      if (!parsed) return cancel_and_fail(bad_element(piece, parsed.error()));
      emit(detail::Item::of(*parsed));
    });
  }

 private:
  const json::ReadOptions options_;
};

/// A body as elements of `T`. A DataBuffer is raw bytes, and a std::string is a line unless the type says JSON.
template <class T>
detail::Source decode_body(detail::Site site, detail::Source chunks, std::string_view type,
                           const DecodeLimits& limits) {
  if constexpr (std::is_same_v<T, DataBuffer>) {
    return decode_bytes(site, std::move(chunks));
  } else {
    if (std::is_same_v<T, std::string> && (type.empty() || !has_json_elements(type))) {
      return decode_lines(site, std::move(chunks), limits);
    }
    return detail::make_operator<ParseElementStage<T>>(site, split_json(site, std::move(chunks), type, limits),
                                                       json::ReadOptions{.max_depth = limits.max_json_depth});
  }
}

}  // namespace sluice::http
