#include <sluice/json/detail/document.hpp>

#include <algorithm>
#include <new>
#include <string>
#include <utility>

#include <simdjson.h>

#include <sluice/json/detail/syntax_check.hpp>

namespace sluice::json::detail {

struct Document::Parser {
  simdjson::dom::parser dom;

  /// simdjson refuses a container with something in it at level `refused_depth`, but lets an empty one through.
  simdjson::error_code run(std::string_view text, std::size_t refused_depth) {
    if (text.empty()) return simdjson::EMPTY;
    simdjson::error_code error = simdjson::SUCCESS;
    if (dom.max_depth() != refused_depth) error = dom.allocate(std::max<std::size_t>(dom.capacity(), 1), refused_depth);
    if (error == simdjson::SUCCESS) error = dom.parse(text.data(), text.size(), /*realloc_if_needed=*/true).error();
    if (error == simdjson::MEMALLOC) throw std::bad_alloc();
    return error;
  }
};

namespace {

using TapeType = simdjson::internal::tape_type;

constexpr bool same_tag(Node::Tag ours, TapeType theirs) { return static_cast<int>(ours) == static_cast<int>(theirs); }

static_assert(same_tag(Node::Tag::object, TapeType::START_OBJECT) &&
                  same_tag(Node::Tag::object_end, TapeType::END_OBJECT) &&
                  same_tag(Node::Tag::array, TapeType::START_ARRAY) &&
                  same_tag(Node::Tag::array_end, TapeType::END_ARRAY) &&
                  same_tag(Node::Tag::string, TapeType::STRING) && same_tag(Node::Tag::int64, TapeType::INT64) &&
                  same_tag(Node::Tag::uint64, TapeType::UINT64) && same_tag(Node::Tag::floating, TapeType::DOUBLE) &&
                  same_tag(Node::Tag::yes, TapeType::TRUE_VALUE) && same_tag(Node::Tag::no, TapeType::FALSE_VALUE) &&
                  same_tag(Node::Tag::null, TapeType::NULL_VALUE) && simdjson::internal::JSON_COUNT_MASK == 0xFFFFFF &&
                  simdjson::internal::JSON_VALUE_MASK == ~std::uint64_t{0} >> 8 && simdjson::SIMDJSON_PADDING >= 8,
              "This simdjson lays out its tape differently from what Node reads.");

/// A parser holds about fifteen times the largest text that it has seen.
constexpr std::size_t largest_text_kept_for = std::size_t{256} * 1024;

// These have no destructors, so a parse from another thread-local or static destructor can still use them.
thread_local Document::Parser* spare_parser = nullptr;
thread_local bool thread_is_ending = false;

struct SpareParserOwner {
  ~SpareParserOwner() {
    thread_is_ending = true;
    delete std::exchange(spare_parser, nullptr);
  }
};

Document::Parser* borrow_parser() {
  if (spare_parser != nullptr) return std::exchange(spare_parser, nullptr);
  if (!thread_is_ending) {
    thread_local const SpareParserOwner owner;
  }
  return new Document::Parser;
}

}  // namespace

Document::Document() : parser_(borrow_parser()) {}

Document::~Document() {
  if (spare_parser == nullptr && !thread_is_ending && parser_->dom.capacity() <= largest_text_kept_for) {
    spare_parser = parser_;
  } else {
    delete parser_;
  }
}

bool Document::parse(std::string_view text, std::size_t max_depth, Failure& failure) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  while (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  max_depth = std::clamp<std::size_t>(max_depth, 1, depth_ceiling);

  if (parser_->run(text, max_depth) != simdjson::SUCCESS) {
    // simdjson does not say where it stopped, and it also stops at two kinds of good document: one that is exactly
    // as deep as the limit, and one with an integer past 64 bits.
    const SyntaxReport report = check_syntax(text, max_depth);
    if (!report.fault.empty()) return failure.because(report.fault);
    const simdjson::error_code error = parser_->run(report.rewritten.empty() ? text : report.rewritten, max_depth + 1);
    if (error != simdjson::SUCCESS) return failure.because(simdjson::error_message(error));
  }
  const simdjson::dom::document& parsed = parser_->dom.doc;
  tape_ = {parsed.tape.get(), reinterpret_cast<const char*>(parsed.string_buf.get())};
  return true;
}

bool validate_long_utf8(std::string_view text) noexcept { return simdjson::validate_utf8(text.data(), text.size()); }

}  // namespace sluice::json::detail
