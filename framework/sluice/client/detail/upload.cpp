#include <sluice/client/detail/upload.hpp>

namespace sluice::detail {

Upload::Upload(const ClientRequest& request, std::optional<std::uint64_t> size, Listener& listener)
    : listener_(listener), body_(*request.outgoing_body()), size_(size) {
  if (!body_.elements) return;
  const std::string_view type = request.headers().find("content-type").value_or(body_.default_type);
  encoder_.emplace(http::stream_format(type, *body_.codec), *body_.codec);
}

void Upload::begin(http::ClientExchange& exchange) noexcept {
  exchange_ = &exchange;
  if (!encoder_) return send_bytes();
  upstream_.subscribe(body_.elements, *this);
}

void Upload::stop() noexcept {
  exchange_ = nullptr;
  awaiting_element_ = false;
  resume_.stop();
  upstream_.cancel();
}

void Upload::on_subscribe(StagePtr upstream) noexcept {
  upstream_.adopt(std::move(upstream));
  if (exchange_ == nullptr) return upstream_.cancel();
  fill();
}

void Upload::on_next(Item item) noexcept {
  awaiting_element_ = false;
  write_element(item);
  fill();
}

void Upload::on_error(Error error) noexcept {
  stop();
  listener_.on_upload_failed(std::move(error));
}

void Upload::on_complete() noexcept {
  write_element(std::nullopt);
  if (exchange_ == nullptr) return;
  exchange_->end_body();
  stop();
  listener_.on_awaiting_server();
}

void Upload::fill() noexcept {
  if (exchange_ == nullptr || awaiting_element_) return;
  if (!encoder_) return send_bytes();
  if (!exchange_->has_room()) return listener_.on_awaiting_server();
  awaiting_element_ = true;
  upstream_.request(1);
}

/// Without an element, writes what ends the body.
void Upload::write_element(std::optional<Item> element) noexcept {
  ByteBuffer& out = exchange_->body_buffer();
  const std::size_t start = out.size();
  try {
    if (element) {
      encoder_->write(*element, out);
    } else {
      encoder_->finish(out);
    }
    sent_ += out.size() - start;
    if (size_ && (element ? sent_ > *size_ : sent_ != *size_)) {
      throw IllegalStateError("a streamed body does not have the " + std::to_string(*size_) +
                              " bytes that its Content-Length gives");
    }
    if (element && sent_ == size_ && out.size() > start) {
      last_byte_ = out.view().back();
      out.truncate(out.size() - 1);
    } else if (!element && last_byte_) {
      out.append(*last_byte_);
    }
  } catch (...) {
    out.truncate(start);
    on_error(Error::current());
  }
}

// In slices, so that a large body is not copied whole, and its progress shows.
void Upload::send_bytes() noexcept {
  constexpr std::size_t slice_size = std::size_t{64} * 1024;
  const std::string_view bytes = body_.bytes;
  while (sent_ < bytes.size() && exchange_->has_room()) {
    const std::string_view slice = bytes.substr(sent_, slice_size);
    exchange_->body_buffer().append(slice);
    sent_ += slice.size();
  }
  if (sent_ == bytes.size()) std::exchange(exchange_, nullptr)->end_body();
  listener_.on_awaiting_server();
}

}  // namespace sluice::detail
