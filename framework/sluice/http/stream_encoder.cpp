#include <sluice/http/stream_encoder.hpp>

#include <sluice/http/media.hpp>
#include <sluice/http/text.hpp>
#include <sluice/reactive/error.hpp>

#include <algorithm>
#include <bit>

namespace sluice::http {
namespace {

/// How many bytes at the end of `text` begin a character and do not finish it.
std::size_t unfinished_tail(std::string_view text) {
  for (std::size_t back = 1; back <= std::min<std::size_t>(3, text.size()); ++back) {
    const auto needed = static_cast<std::size_t>(std::countl_one(static_cast<unsigned char>(text[text.size() - back])));
    if (needed != 1) return needed > back && needed <= 4 ? back : 0;
  }
  return 0;
}

}  // namespace

StreamFormat stream_format(std::string_view content_type, const ElementCodec& codec) {
  if (codec.kind == ElementCodec::Kind::bytes) return StreamFormat::raw;
  if (media::is(content_type, media::event_stream)) return StreamFormat::event_stream;
  if (codec.kind == ElementCodec::Kind::event) {
    throw IllegalStateError("a Flux of ServerSentEvent cannot be sent as " + in_quotes(content_type) +
                            "; leave its type unset");
  }
  if (media::is_ndjson(content_type)) return StreamFormat::ndjson;
  if (media::is_json(content_type)) return StreamFormat::json_array;
  if (codec.kind == ElementCodec::Kind::text) return StreamFormat::raw;
  throw IllegalStateError("only a Flux of std::string or DataBuffer can be sent as " + in_quotes(content_type) +
                          "; map its elements to text");
}

void StreamEncoder::finish(ByteBuffer& out) {
  if (held_size_ > 0) {
    std::string never_finished(held_.data(), held_size_);
    write_whole(element_codec<std::string>, detail::Item::of(never_finished), out);
  }
  if (format_ == StreamFormat::json_array) out.append(started_ ? "]" : "[]");
}

void StreamEncoder::write_whole(const ElementCodec& codec, detail::Item element, ByteBuffer& out) {
  switch (format_) {
    case StreamFormat::event_stream: return codec.write_event(element, out);
    case StreamFormat::raw: return out.append(*codec.text(element));
    case StreamFormat::ndjson: codec.write_json(element, out); return out.append('\n');
    case StreamFormat::json_array:
      out.append(started_ ? ',' : '[');
      codec.write_json(element, out);
      started_ = true;
  }
}

bool StreamEncoder::rejoin_characters(detail::Item element) {
  std::string* text = format_ != StreamFormat::raw ? codec_.text(element) : nullptr;
  if (text == nullptr) return true;
  if (held_size_ > 0) text->insert(0, held_.data(), held_size_);
  held_size_ = static_cast<std::uint8_t>(unfinished_tail(*text));
  text->copy(held_.data(), held_size_, text->size() - held_size_);
  text->resize(text->size() - held_size_);
  return !text->empty() || held_size_ == 0 || codec_.kind != ElementCodec::Kind::text;
}

void StreamEncoder::throw_too_large() { throw OverflowError("one element of a streamed body is over 2 GiB"); }

}  // namespace sluice::http
