#pragma once

#include <cstddef>
#include <string_view>

#include <sluice/json/detail/failure.hpp>
#include <sluice/json/detail/node.hpp>

// All of Sluice's use of simdjson, whose header takes seconds to compile, is behind this one.
namespace sluice::json::detail {

/// Values are read and written by recursion, and this many levels fit on any thread's stack.
inline constexpr std::size_t depth_ceiling = 1024;

/// Parsed text. It borrows the thread's spare parser, or makes one if an outer Document has it.
class Document {
 public:
  Document();
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;
  ~Document();

  bool parse(std::string_view text, std::size_t max_depth, Failure& failure);

  /// Only after `parse` has succeeded. Nodes die with the Document.
  Node root() const noexcept { return {tape_, tape_.words + 1}; }

  struct Parser;

 private:
  Parser* parser_;
  Node::Tape tape_{};
};

bool validate_long_utf8(std::string_view text) noexcept;

}  // namespace sluice::json::detail
