#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <sluice/json/detail/failure.hpp>
#include <sluice/json/detail/node.hpp>
#include <sluice/json/mapping.hpp>

// Matches the keys of an object to the fields of a record, through a table built at compile time.
namespace sluice::json::detail {

struct Key {
  std::string_view name;
  std::uint64_t head;  // the first eight bytes, zero-filled: one comparison settles most names
  bool required;
};

struct KeyTable {
  const Key* keys;  // one for each field
  std::size_t key_count;
  const std::uint16_t* buckets;  // open addressing: 1 + the index of a key, or 0
  std::size_t bucket_mask;
};

/// Names that share a long prefix usually differ in their length or their last two bytes.
constexpr std::size_t hash_key(std::string_view name, std::uint64_t head) noexcept {
  std::uint64_t tail = name.size();
  if (name.size() > 8) {
    tail = tail << 8 | static_cast<unsigned char>(name[name.size() - 2]);
    tail = tail << 8 | static_cast<unsigned char>(name[name.size() - 1]);
  }
  return (head + tail) * 0x9E3779B9'7F4A7C15 >> 52;
}

template <std::size_t N>
class KeyTableStorage {
 public:
  consteval explicit KeyTableStorage(const std::array<Field, N>& list) {
    for (std::size_t i = 0; i != N; ++i) {
      const std::string_view name = list[i].name;
      if (list[i].ignored) {
        keys_[i].head = 1;  // no key is empty and yet has a first byte
        continue;
      }
      keys_[i] = {name, 0, !list[i].may_be_missing};
      for (std::size_t byte = 0; byte != 8 && byte != name.size(); ++byte) {
        keys_[i].head |= std::uint64_t{static_cast<unsigned char>(name[byte])} << (8 * byte);
      }
      std::size_t bucket = hash_key(name, keys_[i].head);
      while (buckets_[bucket % bucket_count] != 0) ++bucket;
      buckets_[bucket % bucket_count] = static_cast<std::uint16_t>(i + 1);
    }
  }

  constexpr KeyTable table() const noexcept { return {keys_.data(), N, buckets_.data(), bucket_count - 1}; }

 private:
  static constexpr std::size_t bucket_count = std::bit_ceil(4 * N);

  std::array<Key, N> keys_{};
  std::array<std::uint16_t, bucket_count> buckets_{};
};

/// Sets `found[i]`, which starts null, to the value of field i. Fails on anything but an object, on a field given
/// twice and on a missing one that is required.
bool locate_fields(Node object, const KeyTable& table, Node::Position* found, Failure& failure);

}  // namespace sluice::json::detail
