#pragma once

#include <sluice/web/router.hpp>

#include <string>

namespace sluice {

struct FileOptions {
  /// The file that stands for a folder. If empty, a folder is not found.
  std::string index = "index.html";
  /// By default a browser keeps a file, and asks whether it has changed before each use. If empty, none is sent.
  std::string cache_control = "no-cache";
  /// If empty, it follows from the file's extension.
  std::string content_type;
  /// If set, a browser saves the file under this name rather than showing it.
  std::string download_name;
};

/// Answers with the file at `path` inside `root`, minding conditional and range requests. `path` may come from a
/// client: whatever lies outside `root`, is hidden by a leading dot, or is no regular file is a 404.
Mono<ServerResponse> send_file(ServerRequest request, std::string root, std::string path, FileOptions options = {});

/// A route that serves a folder as `send_file` does, to `nest` under a prefix or to `add`.
/// Throws std::invalid_argument if `root` is not a folder.
RouterFunction static_files(const std::string& root, FileOptions options = {},
                            detail::Where where = detail::Where::current());

}  // namespace sluice
