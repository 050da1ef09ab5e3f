#pragma once

#include <string>

namespace sluice {

/// Some bytes of a body, which are never decoded or encoded. Where one ends and the next begins means nothing.
struct DataBuffer {
  std::string bytes;

  bool operator==(const DataBuffer&) const = default;
};

}  // namespace sluice
