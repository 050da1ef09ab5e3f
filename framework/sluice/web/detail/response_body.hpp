#pragma once

#include <sluice/http/stream_encoder.hpp>
#include <sluice/reactive/detail/recipe.hpp>

#include <string>
#include <string_view>

namespace sluice::detail {

/// A response's body: immutable, and shared by the copies of the response.
struct ResponseBody : Counted {
  enum class Kind : std::uint8_t {
    bytes,
    stream,
    file,
    /// The answer to HEAD in place of a stream, whose size is unknown.
    omitted_stream,
  };

  explicit ResponseBody(Kind body_kind) noexcept : kind(body_kind) {}

  /// Nothing for a stream.
  virtual std::optional<std::uint64_t> size() const noexcept {
    return kind == Kind::bytes ? std::optional<std::uint64_t>(bytes.size()) : std::nullopt;
  }

  const Kind kind;
  /// For Kind::bytes.
  std::string_view bytes;
};

/// Bytes held in a std::string or a ByteBuffer.
template <class Storage>
struct StoredBody final : ResponseBody {
  explicit StoredBody(Storage&& contents) noexcept : ResponseBody(Kind::bytes), storage(std::move(contents)) {
    bytes = {storage.data(), storage.size()};
  }

  const Storage storage;
};

struct RequestState;

struct StreamBody : ResponseBody {
  StreamBody(Source elements, const http::ElementCodec& element_codec) noexcept
      : ResponseBody(Kind::stream), source(std::move(elements)), codec(element_codec) {}

  virtual Source source_for(const Ref<RequestState>& /*request*/) const { return source; }

  const Source source;
  const http::ElementCodec& codec;
};

}  // namespace sluice::detail
