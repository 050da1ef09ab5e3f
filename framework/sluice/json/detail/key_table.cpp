#include <sluice/json/detail/key_table.hpp>

#include <cstring>

namespace sluice::json::detail {
namespace {

/// `name` comes from a Node, so reading a whole word is safe.
inline std::uint64_t head_of(std::string_view name) noexcept {
  std::uint64_t word = 0;
  std::memcpy(&word, name.data(), sizeof word);
  return name.size() >= 8 ? word : word & ((std::uint64_t{1} << (8 * name.size())) - 1);
}

inline bool matches(const Key& key, std::string_view name, std::uint64_t head) noexcept {
  return key.head == head && key.name.size() == name.size() &&
         (name.size() <= 8 || std::memcmp(key.name.data() + 8, name.data() + 8, name.size() - 8) == 0);
}

/// The index of the field, or `key_count` for an unknown name.
inline std::size_t look_up(const KeyTable& table, std::string_view name, std::uint64_t head) noexcept {
  for (std::size_t bucket = hash_key(name, head);; ++bucket) {
    const std::size_t entry = table.buckets[bucket & table.bucket_mask];
    if (entry == 0) return table.key_count;
    if (matches(table.keys[entry - 1], name, head)) return entry - 1;
  }
}

}  // namespace

bool locate_fields(Node object, const KeyTable& table, Node::Position* found, Failure& failure) {
  if (!object.is(Node::Tag::object)) return failure.because("expected an object");

  std::size_t located = 0;
  std::size_t likely = 0;  // senders mostly keep the order of declaration
  for (Node key = object.first(); !key.is(Node::Tag::object_end); key = key.value().next()) {
    const std::string_view name = key.string();
    const std::uint64_t head = head_of(name);
    const bool in_order = likely < table.key_count && matches(table.keys[likely], name, head);
    const std::size_t index = in_order ? likely : look_up(table, name, head);
    if (index == table.key_count) continue;
    if (found[index] != nullptr) return failure.because(repeated_key) || failure.in_member(name);
    found[index] = key.value().position();
    likely = index + 1;
    ++located;
  }

  if (located == table.key_count) return true;
  for (std::size_t i = 0; i != table.key_count; ++i) {
    if (found[i] == nullptr && table.keys[i].required) {
      return failure.because(missing_member) || failure.in_member(table.keys[i].name);
    }
  }
  return true;
}

}  // namespace sluice::json::detail
