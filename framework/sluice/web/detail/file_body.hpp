#pragma once

#include <sluice/io/file.hpp>
#include <sluice/web/detail/request_state.hpp>
#include <sluice/web/detail/response_body.hpp>

namespace sluice::detail {

struct FileBody final : ResponseBody {
  explicit FileBody(io::FileRegion file_region) noexcept : ResponseBody(Kind::file), region(std::move(file_region)) {}

  std::optional<std::uint64_t> size() const noexcept override { return region.size; }

  const io::FileRegion region;
};

/// Sends the head, then the file as the client takes it, and takes over the request's watchers. Each slice is first
/// fetched on another thread: into the kernel's cache if the exchange can send files, and otherwise into memory.
void send_file_body(RequestState& request, http::Exchange& exchange, const http::ResponseHead& head,
                    const FileBody& body) noexcept;

}  // namespace sluice::detail
