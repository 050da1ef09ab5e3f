#pragma once

#include <sluice/http/data_buffer.hpp>
#include <sluice/reactive/flux.hpp>

#include <cstdint>
#include <string>

namespace sluice {

/// Writes `content` into `folder` as fast as the disk takes it, off the loop, and gives its size. The file appears,
/// in place of any of that name, only once it is whole. `name` may come from a client: one that is empty or too long,
/// starts with a dot, or has a slash or a control character fails with 400.
Mono<std::uint64_t> save_file(Flux<DataBuffer> content, std::string folder, std::string name);

}  // namespace sluice
