#include <sluice/web/filters/forwarded.hpp>

#include <sluice/http/text.hpp>
#include <sluice/web/detail/parse_text.hpp>

#include <algorithm>

namespace sluice {
namespace {

class ProxyNetwork {
 public:
  explicit ProxyNetwork(std::string_view text) {
    std::string_view length = text;
    const std::string_view host = http::trim(http::take_until(length, '/'));
    const auto address = io::Address::parse(host);
    const unsigned most = !host.contains(':') ? 32 : 128;
    const auto bits = !text.contains('/') ? most : detail::parse_text<unsigned>(length);
    if (!address || !bits || *bits > most) {
      throw std::invalid_argument("forwarded: " + http::in_quotes(text) +
                                  " is not an address, or a network such as 10.0.0.0/8");
    }
    address_ = *address;
    bits_ = *bits + (128 - most);
  }

  bool contains(const io::Address& other) const noexcept {
    for (unsigned bit = 0; bit < bits_; bit += 8) {
      const unsigned ignored = bits_ - bit < 8 ? 8 - (bits_ - bit) : 0;
      if (((address_.bytes[bit / 8] ^ other.bytes[bit / 8]) >> ignored) != 0) return false;
    }
    return true;
  }

 private:
  io::Address address_;
  unsigned bits_;
};

/// What one proxy says of the connection that it took.
struct ProxyHop {
  std::string_view client;
  std::string_view scheme;
  std::string_view host;
};

/// Removes and returns the last item. A list is read from its end, where the trusted proxies wrote it, so
/// nothing that a client put at its start, an open quote included, can change how their part is read.
std::string_view take_last_item(std::string_view& list, char separator) {
  const std::size_t start = list.rfind(separator) + 1;
  const std::string_view item = http::trim(list.substr(start));
  list = list.substr(0, std::max<std::size_t>(start, 1) - 1);
  return item;
}

ProxyHop parse_standard_hop(std::string_view element) {
  const std::string_view none;
  ProxyHop hop{none, none, none};
  while (!element.empty()) {
    std::string_view value = take_last_item(element, ';');
    const std::string_view key = http::take_until(value, '=');
    if (value.size() >= 2 && value.starts_with('"') && value.ends_with('"')) value = value.substr(1, value.size() - 2);
    if (http::equals_ignoring_case(key, "for")) hop.client = value;
    if (http::equals_ignoring_case(key, "proto")) hop.scheme = value;
    if (http::equals_ignoring_case(key, "host")) hop.host = value;
  }
  return hop;
}

class ForwardingPolicy {
 public:
  explicit ForwardingPolicy(const ForwardedOptions& options)
      : proxies_(options.proxies.begin(), options.proxies.end()),
        standard_(options.headers == ForwardedHeaders::standard) {}

  bool trusts(const io::Address& address) const {
    return std::any_of(proxies_.begin(), proxies_.end(),
                       [&](const ProxyNetwork& network) { return network.contains(address); });
  }

  detail::ClientOrigin origin_of(const ServerRequest& request) const {
    const HeaderView headers = request.headers();
    const std::string lists[] = {headers.joined(standard_ ? "forwarded" : "x-forwarded-for"),
                                 headers.joined("x-forwarded-proto"), headers.joined("x-forwarded-host")};
    std::string_view chain = lists[0];
    std::string_view schemes = lists[1];
    std::string_view hosts = lists[2];
    detail::ClientOrigin origin{request.remote_address(), std::string(request.host()), request.scheme() == "https"};
    do {
      const std::string_view element = take_last_item(chain, ',');
      const ProxyHop hop = standard_ ? parse_standard_hop(element)
                                     : ProxyHop{element, take_last_item(schemes, ','), take_last_item(hosts, ',')};
      if (!hop.scheme.empty()) origin.secure = http::equals_ignoring_case(hop.scheme, "https");
      if (!hop.host.empty() && http::is_valid_host(hop.host)) origin.host = hop.host;
      const std::optional<io::Address> client = io::Address::parse(hop.client);
      if (!client) break;
      origin.address = *client;
    } while (trusts(origin.address));
    return origin;
  }

 private:
  std::vector<ProxyNetwork> proxies_;
  bool standard_;
};

}  // namespace

StockFilter forwarded(ForwardedOptions options) {
  auto around = [policy = ForwardingPolicy(options)](const ServerRequest& request, const HandlerFunction& next) {
    if (!policy.trusts(request.remote_address())) return next(request);
    return next(request.with_attribute(std::string(detail::ClientOrigin::key), policy.origin_of(request)));
  };
  return {std::move(around), StockFilter::forwarding};
}

}  // namespace sluice
