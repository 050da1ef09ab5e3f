#include <sluice/json/value.hpp>

#include <algorithm>

namespace sluice::json {

Object::Object() noexcept = default;

Object::Object(std::initializer_list<value_type> members) {
  for (const auto& [key, value] : members) (*this)[key] = value;
}

Object::Object(const Object& other) {
  for (const auto& [key, value] : other) try_emplace(key, value);
}

Object::Object(Object&& other) noexcept = default;

Object& Object::operator=(Object other) noexcept {
  members_.swap(other.members_);
  index_.swap(other.index_);
  return *this;
}

Object::~Object() = default;

Object::iterator Object::find(std::string_view key) noexcept {
  if (index_.empty())
    return std::find_if(begin(), end(), [key](const value_type& member) { return member.first == key; });
  const auto entry = index_.find(key);
  return entry == index_.end() ? end() : entry->second;
}

Object::const_iterator Object::find(std::string_view key) const noexcept {
  return const_cast<Object&>(*this).find(key);
}

const Value& Object::at(std::string_view key) const {
  const auto member = find(key);
  if (member != end()) return member->second;
  detail::Failure failure;
  failure.because(detail::missing_member);
  failure.in_member(key);
  throw failure.error();
}

Value& Object::operator[](std::string_view key) { return try_emplace(std::string(key), {}).first->second; }

std::pair<Object::iterator, bool> Object::try_emplace(std::string key, Value value) {
  constexpr std::size_t most_scanned = 48;
  if (const auto existing = find(key); existing != end()) return {existing, false};

  const auto added = members_.emplace(end(), std::move(key), std::move(value));
  try {
    if (!index_.empty()) {
      index_.emplace(added->first, added);
    } else if (size() > most_scanned) {
      for (auto member = begin(); member != end(); ++member) index_.emplace(member->first, member);
    }
  } catch (...) {
    index_.clear();  // a partial index would hide members
    throw;
  }
  return {added, true};
}

bool Object::erase(std::string_view key) noexcept {
  const auto member = find(key);
  if (member == end()) return false;
  index_.erase(key);
  members_.erase(member);
  return true;
}

void Object::clear() noexcept {
  index_.clear();
  members_.clear();
}

}  // namespace sluice::json
