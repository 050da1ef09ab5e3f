#include <sluice/web/part.hpp>

#include <sluice/reactive/detail/mailbox.hpp>
#include <sluice/web/detail/multipart_reader.hpp>
#include <sluice/web/detail/request_body.hpp>

namespace sluice {
namespace {

struct PartInterest final : detail::Counted {
  explicit PartInterest(detail::Ref<detail::PartState> part) noexcept : state(std::move(part)) {}

  ~PartInterest() override {
    detail::Mailbox& home = *state->request->environment().home;
    if (home.is_current()) {
      state->give_up();
    } else {
      home.post([part = state] { part->give_up(); });
    }
  }

  const detail::Ref<detail::PartState> state;
};

}  // namespace

Part::Part(detail::Ref<detail::PartState> state)
    : state_(state.get()), interest_(detail::make_ref<PartInterest>(std::move(state))) {}

const std::string& Part::name() const noexcept { return state_->head.name; }

const std::optional<std::string>& Part::filename() const noexcept { return state_->head.filename; }

HeaderView Part::headers() const noexcept { return state_->head.headers.view(); }

std::string_view Part::content_type() const noexcept { return state_->head.content_type(); }

Flux<DataBuffer> Part::content(detail::Where where) const {
  const detail::Site site{"content", where};
  return Flux<DataBuffer>(detail::on_request_loop(site, state_->request, http::decode_bytes(site, chunks(site))));
}

Mono<std::string> Part::text(detail::Where where) const {
  const detail::Site site{"text", where};
  detail::Source whole = http::decode_whole(site, chunks(site), detail::decode_limits(*state_->request));
  return Mono<std::string>(detail::on_request_loop(site, state_->request, std::move(whole)));
}

detail::Source Part::chunks(detail::Site site) const {
  return detail::make_source(site, [part = *this](detail::Receiver& down) { part.state_->subscribe(down); });
}

}  // namespace sluice
