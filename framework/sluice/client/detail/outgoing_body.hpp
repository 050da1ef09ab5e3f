#pragma once

#include <sluice/http/stream_encoder.hpp>
#include <sluice/reactive/detail/recipe.hpp>

#include <string>
#include <string_view>

namespace sluice::detail {

/// A request's body: bytes, or else a stream of elements.
struct OutgoingBody final : Counted {
  OutgoingBody(std::string whole, std::string_view type) noexcept : bytes(std::move(whole)), default_type(type) {}
  OutgoingBody(Source stream, const http::ElementCodec& element_codec, std::string_view type) noexcept
      : elements(std::move(stream)), codec(&element_codec), default_type(type) {}

  std::string bytes;
  Source elements;
  const http::ElementCodec* codec = nullptr;
  /// With static storage.
  std::string_view default_type;
};

}  // namespace sluice::detail
