#include <sluice/http/media.hpp>

#include <sluice/http/text.hpp>

#include <algorithm>
#include <utility>

namespace sluice::media {
namespace {

constexpr std::string_view javascript = "text/javascript; charset=utf-8";

constexpr std::pair<std::string_view, std::string_view> types_by_extension[] = {
    {"html", html},
    {"htm", html},
    {"css", "text/css; charset=utf-8"},
    {"js", javascript},
    {"mjs", javascript},
    {"json", json},
    {"map", json},
    {"ndjson", ndjson},
    {"jsonl", ndjson},
    {"webmanifest", "application/manifest+json"},
    {"wasm", "application/wasm"},
    {"txt", text},
    {"log", text},
    {"md", "text/markdown; charset=utf-8"},
    {"csv", "text/csv; charset=utf-8"},
    {"ics", "text/calendar; charset=utf-8"},
    {"vtt", "text/vtt; charset=utf-8"},
    {"xml", "application/xml"},
    {"xhtml", "application/xhtml+xml"},
    {"rss", "application/rss+xml"},
    {"atom", "application/atom+xml"},
    {"yaml", "application/yaml"},
    {"yml", "application/yaml"},
    {"svg", "image/svg+xml"},
    {"png", "image/png"},
    {"jpg", "image/jpeg"},
    {"jpeg", "image/jpeg"},
    {"gif", "image/gif"},
    {"webp", "image/webp"},
    {"avif", "image/avif"},
    {"bmp", "image/bmp"},
    {"ico", "image/x-icon"},
    {"woff", "font/woff"},
    {"woff2", "font/woff2"},
    {"ttf", "font/ttf"},
    {"otf", "font/otf"},
    {"mp3", "audio/mpeg"},
    {"m4a", "audio/mp4"},
    {"ogg", "audio/ogg"},
    {"wav", "audio/wav"},
    {"flac", "audio/flac"},
    {"mp4", "video/mp4"},
    {"webm", "video/webm"},
    {"mov", "video/quicktime"},
    {"m3u8", "application/vnd.apple.mpegurl"},
    {"pdf", "application/pdf"},
    {"zip", "application/zip"},
    {"gz", "application/gzip"},
    {"tar", "application/x-tar"},
};

}  // namespace

std::string_view for_file(std::string_view name) noexcept {
  const std::size_t dot = name.rfind('.');
  if (dot == std::string_view::npos) return octet_stream;
  for (const auto& [extension, type] : types_by_extension) {
    if (http::equals_ignoring_case(extension, name.substr(dot + 1))) return type;
  }
  return octet_stream;
}

bool is_compressible(std::string_view type) noexcept {
  constexpr std::string_view others[] = {"application/javascript", "application/xml", "application/yaml",
                                         "application/wasm",       "font/ttf",        "font/otf"};
  if (includes("text/*", type)) return !is(type, event_stream);
  const std::string_view name = essence(type);
  const std::size_t plus = name.rfind('+');
  return is_json(name) || is_ndjson(name) || (plus != std::string_view::npos && is(name.substr(plus), "+xml")) ||
         std::any_of(std::begin(others), std::end(others), [name](std::string_view other) { return is(name, other); });
}

}  // namespace sluice::media
