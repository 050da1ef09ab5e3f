#pragma once

#include <cstddef>
#include <initializer_list>
#include <list>
#include <string>
#include <string_view>
#include <utility>

namespace sluice::json {

class Value;

namespace detail {

/// Spare bytes from which an Object's first members are cut, so that they need no allocations of their own.
struct MemberRoom {
  std::byte* first;
  std::byte* next;
  std::byte* end;

  /// From the heap once the room is used up.
  void* allocate(std::size_t size);
  void deallocate(void* member) const noexcept;
};

template <class T>
struct MemberAllocator {
  using value_type = T;

  explicit MemberAllocator(MemberRoom& shared) noexcept : room(&shared) {}
  template <class U>
  MemberAllocator(const MemberAllocator<U>& other) noexcept : room(other.room) {}

  T* allocate(std::size_t count) { return static_cast<T*>(room->allocate(count * sizeof(T))); }
  void deallocate(T* member, std::size_t /*count*/) noexcept { room->deallocate(member); }
  bool operator==(const MemberAllocator&) const = default;

  MemberRoom* room;
};

}  // namespace detail

/// A Value's members, in the order that they were added. References to them stay valid as others come and go.
class Object {
 public:
  using key_type = std::string;
  using mapped_type = Value;
  using value_type = std::pair<const std::string, Value>;

 private:
  using Members = std::list<value_type, detail::MemberAllocator<value_type>>;

 public:
  using iterator = Members::iterator;
  using const_iterator = Members::const_iterator;

  Object() noexcept = default;
  /// Of two members with one name, the later is kept.
  Object(std::initializer_list<value_type> members);
  Object(const Object& other);
  Object(Object&& other) noexcept : store_(std::exchange(other.store_, nullptr)) {}
  Object& operator=(Object other) noexcept {
    std::swap(store_, other.store_);
    return *this;
  }
  ~Object() { clear(); }

  iterator begin() noexcept;
  iterator end() noexcept;
  const_iterator begin() const noexcept;
  const_iterator end() const noexcept;
  std::size_t size() const noexcept;
  bool empty() const noexcept { return size() == 0; }

  iterator find(std::string_view key) noexcept;
  const_iterator find(std::string_view key) const noexcept;
  bool contains(std::string_view key) const noexcept;

  /// Throws a ParseError that names the member if it is missing.
  const Value& at(std::string_view key) const;

  /// Adds a null member if it is missing.
  Value& operator[](std::string_view key);

  /// Leaves an existing member alone, and says whether it added one.
  std::pair<iterator, bool> try_emplace(std::string_view key, Value value);

  /// Before the first member is added, makes room for that many in one allocation.
  void reserve(std::size_t count);
  bool erase(std::string_view key) noexcept;
  void clear() noexcept;

 private:
  struct Store;

  /// Null until there is a member.
  Store* store_ = nullptr;
};

}  // namespace sluice::json
