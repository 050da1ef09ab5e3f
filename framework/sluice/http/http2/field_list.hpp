#pragma once

#include <sluice/http/headers.hpp>
#include <sluice/reactive/detail/pool.hpp>

#include <nghttp2/nghttp2.h>

#include <array>
#include <vector>

namespace sluice::http::http2 {

/// A head on its way to nghttp2. It points into what it is given. For the layer's source files only.
class FieldList {
 public:
  FieldList() { fields_.reserve(8); }
  FieldList(const FieldList&) = delete;
  FieldList& operator=(const FieldList&) = delete;

  /// The name is in lower case and has static storage.
  void add(std::string_view name, std::string_view value) { push(name, value, NGHTTP2_NV_FLAG_NO_COPY_NAME); }
  /// The same for a value that has static storage too.
  void add_static(std::string_view name, std::string_view value) {
    push(name, value, NGHTTP2_NV_FLAG_NO_COPY_NAME | NGHTTP2_NV_FLAG_NO_COPY_VALUE);
  }
  /// At most two to a list.
  void add_number(std::string_view name, std::uint64_t value);
  /// Leaves out those that concern only an HTTP/1.1 connection, for which a peer would refuse the message.
  void add_all(HeaderView headers);

  const nghttp2_nv* data() const noexcept { return fields_.data(); }
  std::size_t size() const noexcept { return fields_.size(); }

 private:
  void push(std::string_view name, std::string_view value, std::uint8_t flags) {
    const auto bytes = [](std::string_view text) {
      return reinterpret_cast<std::uint8_t*>(const_cast<char*>(text.data()));
    };
    fields_.push_back({bytes(name), bytes(value), name.size(), value.size(), flags});
  }

  std::vector<nghttp2_nv, detail::pool::Allocator<nghttp2_nv>> fields_;
  std::array<char, 40> digits_;
  char* digits_end_ = digits_.data();
};

}  // namespace sluice::http::http2
