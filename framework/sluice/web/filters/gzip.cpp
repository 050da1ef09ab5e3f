#include <sluice/web/filters/gzip.hpp>

#include <sluice/http/gzip.hpp>
#include <sluice/http/text.hpp>

namespace sluice {
namespace {

using detail::ResponseBody;

/// The most that is compressed in one go, and so gets a Content-Length.
constexpr std::size_t largest_gzipped_at_once = std::size_t{64} * 1024;

bool is_worth_compressing(const ServerResponse& response, std::size_t min_size) {
  const ResponseBody* body = response.parts().body.get();
  if (body == nullptr || !http::may_have_body(response.status_code())) return false;
  if (body->size().value_or(min_size) < min_size || !media::is_compressible(response.content_type())) return false;
  const HeaderView headers = response.headers();
  return response.status_code() != 206 && !headers.contains("content-range") && !headers.contains("content-encoding") &&
         !http::has_token(headers.joined("cache-control"), "no-transform");
}

void vary_by_encoding(ServerResponse& response) {
  if (!http::has_token(response.headers().joined("vary"), "accept-encoding"))
    response.header("Vary", "Accept-Encoding");
}

/// A strong tag promises the same bytes. Nothing if the response has no tag, or a weak one already.
std::optional<std::string> weakened_tag(const ServerResponse& response) {
  const std::optional<std::string_view> tag = response.headers().find("etag");
  if (!tag || tag->starts_with("W/")) return std::nullopt;
  return std::string("W/").append(*tag);
}

Flux<DataBuffer> in_slices(detail::Ref<const ResponseBody> body) {
  const std::size_t count = (body->bytes.size() + largest_gzipped_at_once - 1) / largest_gzipped_at_once;
  return flux::range(std::size_t{0}, count).map([body = std::move(body)](std::size_t index) {
    return DataBuffer{std::string(body->bytes.substr(index * largest_gzipped_at_once, largest_gzipped_at_once))};
  });
}

void compress_body(detail::ResponseParts& parts, HttpMethod method, int level) {
  const bool is_bytes = parts.body->kind == ResponseBody::Kind::bytes;
  if (is_bytes && parts.body->bytes.size() <= largest_gzipped_at_once) {
    parts.body = detail::make_ref<detail::StoredBody<ByteBuffer>>(http::gzip_whole(parts.body->bytes, level));
  } else if (method == HttpMethod::HEAD) {
    parts.body = detail::make_ref<ResponseBody>(ResponseBody::Kind::omitted_stream);
  } else {
    if (is_bytes) {
      parts.body =
          detail::make_ref<detail::StreamBody>(in_slices(parts.body).source(), http::element_codec<DataBuffer>);
    }
    parts.encode_through = [level](http::Exchange& exchange) -> http::Exchange& {
      return http::gzip_stream(exchange, level);
    };
  }
}

ServerResponse with_gzip(const ServerRequest& request, ServerResponse response, const GzipOptions& options) {
  if (response.status_code() == 304) {
    // It must name the copy that the client holds, which was compressed if its tag is the weak one.
    vary_by_encoding(response);
    const std::optional<std::string> tag = weakened_tag(response);
    if (tag && http::has_token(request.headers().joined("if-none-match"), *tag)) {
      response.edit().head.headers.set("ETag", *tag);
    }
    return response;
  }
  if (!is_worth_compressing(response, options.min_size)) return response;
  vary_by_encoding(response);
  if (!http::prefers_gzip(request.headers().joined("accept-encoding"))) return response;
  if (const std::optional<std::string> tag = weakened_tag(response)) response.edit().head.headers.set("ETag", *tag);
  response.header("Content-Encoding", "gzip").remove_header("Accept-Ranges");
  compress_body(response.edit(), request.method(), options.level);
  return response;
}

}  // namespace

StockFilter gzip(GzipOptions options) {
  if (options.level < 1 || options.level > 9) throw std::invalid_argument("gzip's level must be from 1 to 9");
  auto compress = [options](const ServerRequest& request, const HandlerFunction& next) {
    Mono<ServerResponse> result = next(request);
    if (ServerResponse* ready = result.state().ready_value()) {
      return with_gzip(request, std::move(*ready), options).build();
    }
    return result.map(
        [request, options](ServerResponse response) { return with_gzip(request, std::move(response), options); });
  };
  return {std::move(compress), StockFilter::compressing};
}

}  // namespace sluice
