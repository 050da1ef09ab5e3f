#include <sluice/json/detail/failure.hpp>

#include <algorithm>
#include <new>

#include <sluice/json/detail/spelling.hpp>
#include <sluice/json/utf8.hpp>
#include <sluice/json/write.hpp>

namespace sluice::json::detail {
namespace {

constexpr std::size_t longest_key = 48;
constexpr std::size_t longest_path = 320;
constexpr std::size_t longest_reason = 240;

/// Valid UTF-8, cut between characters.
std::string shortened(std::string_view text, std::size_t limit) {
  std::size_t size = 0;
  while (size < text.size() && size < limit) size += first_utf8_sequence(text.substr(size)).size;
  ByteBuffer kept;
  append_valid_utf8(text.substr(0, size), kept);
  if (size < text.size()) kept.append("...");
  return std::string(kept.view());
}

bool needs_no_quotes(std::string_view key) {
  return !key.empty() && key.size() <= longest_key &&
         std::all_of(key.begin(), key.end(), [](char c) { return is_identifier_byte(c) || c == '-'; });
}

}  // namespace

bool Failure::because(std::string_view reason) {
  reason_ = shortened(reason, longest_reason);
  std::replace_if(reason_.begin(), reason_.end(), [](char c) { return static_cast<unsigned char>(c) < ' '; }, ' ');
  return false;
}

bool Failure::because_of_exception() {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& refusal) {
    return because(refusal.what());
  }
}

bool Failure::in_member(std::string_view name) {
  if (needs_no_quotes(name)) return prepend(std::string(".").append(name));
  return prepend(std::string("[").append(json::to_string(shortened(name, longest_key))).append("]"));
}

bool Failure::in_element(std::size_t index) {
  return prepend(std::string("[").append(std::to_string(index)).append("]"));
}

bool Failure::prepend(std::string_view step) {
  path_is_cut_ = path_is_cut_ || path_.size() + step.size() > longest_path;
  if (!path_is_cut_) path_.insert(0, step);
  return false;
}

ParseError Failure::error() const {
  return {std::string(path_is_cut_ ? "..." : "").append(path_, path_.starts_with('.') ? 1 : 0), reason_};
}

}  // namespace sluice::json::detail
