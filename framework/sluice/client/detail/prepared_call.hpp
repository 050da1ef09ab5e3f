#pragma once

#include <sluice/client/detail/client_core.hpp>

namespace sluice::detail {

/// A request with the client that is to send it. As a recipe it sends the request, past any filters, and emits a
/// ClientResponse once the head has arrived.
class PreparedCall final : public Recipe {
 public:
  PreparedCall(Where where, Ref<const ClientCore> sender, ClientRequest what) noexcept
      : Recipe({"exchange", where}), client(std::move(sender)), request(std::move(what)) {}

  void subscribe(Receiver& down) const noexcept override;

  /// The same client's call with another request.
  Ref<PreparedCall> with(ClientRequest other) const {
    return make_ref<PreparedCall>(site().where, client, std::move(other));
  }

  const Ref<const ClientCore> client;
  const ClientRequest request;
  /// Those that led here.
  std::size_t redirects = 0;
  /// Whether any of them led to another origin.
  bool has_left_origin = false;
};

/// The call, through its client's filters.
Source filtered_exchange(Ref<const PreparedCall> call);

}  // namespace sluice::detail
