#include <sluice/web/static_files.hpp>

#include <sluice/http/conditional.hpp>
#include <sluice/http/date.hpp>
#include <sluice/http/url.hpp>
#include <sluice/web/detail/file_body.hpp>

#include <filesystem>

namespace sluice {
namespace {

/// Up to this size, reading a file while it is being opened beats a second trip to another thread.
constexpr std::uint64_t largest_file_read_at_once = std::uint64_t{64} * 1024;

std::string attachment_named(std::string_view name) {
  static constexpr http::CharacterSet name_characters("-._~");
  return "attachment; filename*=UTF-8''" + http::percent_encode(name, name_characters);
}

/// The page's relative links need the slash. A relative target cannot be made to name another host.
Mono<ServerResponse> redirect_to_folder(const ServerRequest& request) {
  const std::string_view path = request.path();
  std::string location = std::string(".").append(path.substr(path.rfind('/'))).append("/");
  if (!request.query().empty()) location.append("?").append(request.query());
  return ServerResponse::status(301).header("Location", location).build();
}

Mono<ServerResponse> respond_with_file(const ServerRequest& request, const detail::Ref<const io::File>& file,
                                       std::string_view name, const FileOptions& options) {
  const std::string size = std::to_string(file->size);
  const std::string etag = '"' + std::to_string(file->modified.count()) + '-' + size + '"';
  const std::time_t modified = std::chrono::floor<std::chrono::seconds>(file->modified).count();
  const http::Selection chosen = http::select_bytes(request.method(), request.headers(), {etag, modified, file->size});
  if (chosen.status == 412) return mono::error(ResponseStatusException(412, "the file has changed"));
  if (chosen.status == 416) {
    return mono::error(
        ResponseStatusException(416, "the file has " + size + " bytes").header("Content-Range", "bytes */" + size));
  }

  ServerResponse response = ServerResponse::status(chosen.status).header("ETag", etag);
  if (!options.cache_control.empty()) response.header("Cache-Control", options.cache_control);
  if (chosen.status == 304) return response.build();
  response.content_type(options.content_type.empty() ? media::for_file(name) : options.content_type)
      .header("Last-Modified", http::format_date(std::min(modified, std::time(nullptr))))
      .header("Accept-Ranges", "bytes")
      .header("X-Content-Type-Options", "nosniff");
  if (!options.download_name.empty()) response.header("Content-Disposition", attachment_named(options.download_name));
  if (chosen.status == 206) {
    response.header("Content-Range", "bytes " + std::to_string(chosen.offset) + '-' +
                                         std::to_string(chosen.offset + chosen.size - 1) + '/' + size);
  }
  io::FileRegion region{file, chosen.offset, chosen.size};
  if (region.size <= largest_file_read_at_once) return response.body(DataBuffer{region.read()});
  response.edit().body = detail::make_ref<detail::FileBody>(std::move(region));
  return response.build();
}

Mono<ServerResponse> find_and_respond(const ServerRequest& request, const std::string& root, const std::string& path,
                                      const FileOptions& options) {
  const io::File::Found found = io::File::open_beneath(root, path);
  if (found.file) return respond_with_file(request, found.file, path, options);
  if (found.is_folder && !options.index.empty()) {
    if (const auto index = io::File::open_beneath(root, path + '/' + options.index).file) {
      return request.path().ends_with('/') ? respond_with_file(request, index, options.index, options)
                                           : redirect_to_folder(request);
    }
  }
  return mono::error(detail::nothing_found());
}

}  // namespace

Mono<ServerResponse> send_file(ServerRequest request, std::string root, std::string path, FileOptions options) {
  return mono::defer([request = std::move(request), root = std::move(root), path = std::move(path),
                      options = std::move(options)] { return find_and_respond(request, root, path, options); })
      .subscribe_on(bounded_elastic());
}

RouterFunction static_files(const std::string& root, FileOptions options, detail::Where where) {
  std::error_code unreadable;
  if (!std::filesystem::is_directory(root, unreadable)) {
    throw std::invalid_argument(detail::describe({"static_files", where}) + ": \"" + root + "\" is not a folder; " +
                                "a relative path starts from " + std::filesystem::current_path().string());
  }
  auto serve_folder = [folder = std::filesystem::absolute(root).string(),
                       options = std::move(options)](const ServerRequest& request) {
    Mono<ServerResponse> response = send_file(request, folder, request.path_variable("path"), options);
    const std::optional<Error>& refusal = request.state()->nearer_refusal;
    if (!refusal) return response;
    return response.on_error_resume<ResponseStatusException>(
        [](const ResponseStatusException& error) { return error.status == 404; },
        [refusal = *refusal](const ResponseStatusException&) { return mono::error<ServerResponse>(refusal); });
  };
  return route().GET("/{*path}", std::move(serve_folder), where);
}

}  // namespace sluice
