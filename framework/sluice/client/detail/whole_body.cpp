#include <sluice/client/detail/whole_body.hpp>

#include <sluice/client/settings.hpp>

namespace sluice::detail {

void WholeBodyStage::request(Demand /*count*/) noexcept {
  if (response_.declared_size > response_.settings().max_body) return refuse_as_too_large();
  upstream_.request(unbounded);
}

void WholeBodyStage::on_next(Item item) noexcept {
  const std::string_view chunk = item.as<std::string_view>();
  if (chunk.size() > response_.settings().max_body - bytes_.size()) return refuse_as_too_large();
  attempt([&] { bytes_.append(chunk); });
}

void WholeBodyStage::on_error(Error error) noexcept { fail(response_.blame(std::move(error))); }

void WholeBodyStage::on_complete() noexcept {
  try {
    std::string bytes = std::move(bytes_);
    if (!bytes.empty()) emit_value(bytes, {.max_depth = response_.settings().max_json_depth});
  } catch (...) {
    return on_error(Error::current());
  }
  complete();
}

void WholeBodyStage::refuse_as_too_large() noexcept {
  cancel_and_fail(response_.blame(http::too_large("the body", response_.settings().max_body)));
}

}  // namespace sluice::detail
