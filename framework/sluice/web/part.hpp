#pragma once

#include <sluice/http/data_buffer.hpp>
#include <sluice/http/headers.hpp>
#include <sluice/reactive/flux.hpp>

#include <optional>
#include <string>
#include <string_view>

namespace sluice {

namespace detail {
struct PartState;
}

/// One part of a multipart body: a cheap handle that is safe to capture and to use on any thread.
/// Once no copy of it or of its content is left, what has not been read of it is skipped.
class Part {
 public:
  /// The form field's name; empty if the part has none.
  const std::string& name() const noexcept;
  /// Set for a file. It is what the client gave, less any folders and control characters.
  const std::optional<std::string>& filename() const noexcept;
  HeaderView headers() const noexcept;
  /// `text/plain` if the part does not say.
  std::string_view content_type() const noexcept;

  /// The bytes as they are asked for, however many. Either this or `text` can be subscribed, once.
  Flux<DataBuffer> content(detail::Where where = detail::Where::current()) const;
  /// All the bytes, within the body limit.
  Mono<std::string> text(detail::Where where = detail::Where::current()) const;

  // For the framework.

  explicit Part(detail::Ref<detail::PartState> state);

 private:
  detail::Source chunks(detail::Site site) const;

  detail::PartState* state_;
  /// Owns the state, and tells it when the last user has gone.
  detail::Ref<const detail::Counted> interest_;
};

}  // namespace sluice
