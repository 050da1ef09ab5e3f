#include <sluice/json/object.hpp>

#include <sluice/json/value.hpp>

#include <algorithm>
#include <functional>
#include <map>
#include <new>

namespace sluice::json {

void* detail::MemberRoom::allocate(std::size_t size) {
  if (size > static_cast<std::size_t>(end - next)) return ::operator new(size);
  return std::exchange(next, next + size);
}

void detail::MemberRoom::deallocate(void* member) const noexcept {
  constexpr std::less<const void*> is_before;
  if (is_before(member, first) || !is_before(member, end)) ::operator delete(member);
}

/// Its room follows it in the same allocation.
struct Object::Store {
  detail::MemberRoom room;
  Members members{Members::allocator_type(room)};
  /// Empty while a scan is quicker, otherwise complete. A tree, since a sender can choose keys whose hashes collide.
  std::map<std::string_view, iterator> index;
};

Object::Object(std::initializer_list<value_type> members) : Object() {
  reserve(members.size());
  for (const auto& [key, value] : members) (*this)[key] = value;
}

Object::Object(const Object& other) : Object() {
  reserve(other.size());
  for (const auto& [key, value] : other) try_emplace(key, value);
}

Object::iterator Object::begin() noexcept { return store_ != nullptr ? store_->members.begin() : iterator(); }

Object::iterator Object::end() noexcept { return store_ != nullptr ? store_->members.end() : iterator(); }

Object::const_iterator Object::begin() const noexcept { return const_cast<Object&>(*this).begin(); }

Object::const_iterator Object::end() const noexcept { return const_cast<Object&>(*this).end(); }

std::size_t Object::size() const noexcept { return store_ != nullptr ? store_->members.size() : 0; }

Object::iterator Object::find(std::string_view key) noexcept {
  if (store_ == nullptr || store_->index.empty()) {
    return std::find_if(begin(), end(), [key](const value_type& member) { return member.first == key; });
  }
  const auto entry = store_->index.find(key);
  return entry == store_->index.end() ? end() : entry->second;
}

Object::const_iterator Object::find(std::string_view key) const noexcept {
  return const_cast<Object&>(*this).find(key);
}

// NOLINTNEXTLINE(readability-container-contains): this is contains
bool Object::contains(std::string_view key) const noexcept { return find(key) != end(); }

const Value& Object::at(std::string_view key) const {
  const auto member = find(key);
  if (member != end()) return member->second;
  detail::Failure failure;
  failure.because(detail::missing_member);
  failure.in_member(key);
  throw failure.error();
}

Value& Object::operator[](std::string_view key) { return try_emplace(key, {}).first->second; }

std::pair<Object::iterator, bool> Object::try_emplace(std::string_view key, Value value) {
  constexpr std::size_t usual_size = 4;
  constexpr std::size_t most_scanned = 48;
  if (const auto existing = find(key); existing != end()) return {existing, false};

  reserve(usual_size);
  auto& index = store_->index;
  const auto added = store_->members.emplace(end(), key, std::move(value));
  try {
    if (!index.empty()) {
      index.emplace(added->first, added);
    } else if (size() > most_scanned) {
      for (auto member = begin(); member != end(); ++member) index.emplace(member->first, member);
    }
  } catch (...) {
    index.clear();  // a partial index would hide members
    throw;
  }
  return {added, true};
}

void Object::reserve(std::size_t count) {
  constexpr std::size_t node_size = sizeof(value_type) + 2 * sizeof(void*);
  constexpr std::size_t most = std::size_t{1} << 20;
  if (store_ != nullptr || count == 0) return;
  const std::size_t size = sizeof(Store) + std::min(count, most) * node_size;
  auto* const block = static_cast<std::byte*>(::operator new(size));
  store_ = new (block) Store{.room = {block + sizeof(Store), block + sizeof(Store), block + size}};
}

bool Object::erase(std::string_view key) noexcept {
  const auto member = find(key);
  if (member == end()) return false;
  store_->index.erase(key);
  store_->members.erase(member);
  return true;
}

void Object::clear() noexcept {
  if (store_ == nullptr) return;
  store_->~Store();
  ::operator delete(std::exchange(store_, nullptr));
}

}  // namespace sluice::json
