#include <sluice/client/client_request.hpp>

namespace sluice {

std::optional<std::string_view> ClientRequest::body() const noexcept {
  if (!body_) return std::string_view();
  if (body_->elements) return std::nullopt;
  return body_->bytes;
}

ClientRequest& ClientRequest::url(Url other) noexcept {
  url_ = std::move(other);
  return *this;
}

ClientRequest& ClientRequest::header(std::string_view name, std::string_view value) {
  headers_.set(name, value);
  return *this;
}

ClientRequest& ClientRequest::remove_header(std::string_view name) {
  headers_.remove(name);
  return *this;
}

std::string ClientRequest::describe() const {
  return std::string(name(method_)).append(" ").append(url_.origin()).append(url_.path());
}

}  // namespace sluice
