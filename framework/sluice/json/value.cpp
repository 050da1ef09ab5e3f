#include <sluice/json/value.hpp>

#include <array>
#include <cmath>

// A program can nest a Value to any depth, so copying, comparing and destroying keep their own lists of work
// instead of recursing.
namespace sluice::json {
namespace {

const Value& absent_value() noexcept {
  static const Value null;
  return null;
}

/// Integers are compared as integers, since neighbouring large ones become the same double.
template <class Content>
Content as_integer_if_whole(const Content& scalar) {
  const double* value = std::get_if<double>(&scalar);
  if (value == nullptr || std::trunc(*value) != *value || *value < -0x1p63 || *value >= 0x1p64) return scalar;
  if (*value >= 0x1p63) return static_cast<std::uint64_t>(*value);
  return static_cast<std::int64_t>(*value);
}

template <class Content>
bool is_same_number(const Content& left, const Content& right) {
  const auto is_same = []<class A, class B>(const A& a, const B& b) {
    if constexpr (std::is_same_v<A, B> && std::is_arithmetic_v<A>) return a == b;
    return false;
  };
  return std::visit(is_same, as_integer_if_whole(left), as_integer_if_whole(right));
}

}  // namespace

Value::Value() noexcept = default;

Value::Value(const char* text) {
  if (text != nullptr) content_.emplace<std::string>(text);
}

Value::Value(std::string_view text) : content_(std::in_place_type<std::string>, text) {}
Value::Value(std::string text) : content_(std::move(text)) {}
Value::Value(Array elements) : content_(std::move(elements)) {}
Value::Value(Object members) : content_(std::move(members)) {}

Value::Value(const Value& other) : Value() {
  std::vector<std::pair<const Value*, Value*>> unfilled;
  const auto start_copy = [&](const Value& source, Value& copy) {
    if (source.is_array()) {
      copy.content_.emplace<Array>(source.size());
    } else if (source.is_object()) {
      copy.content_.emplace<Object>().reserve(source.size());
    } else {
      copy.content_ = source.content_;
    }
    if (source.size() != 0) unfilled.emplace_back(&source, &copy);
  };

  start_copy(other, *this);
  while (!unfilled.empty()) {
    const auto [source, copy] = unfilled.back();
    unfilled.pop_back();
    if (source->is_array()) {
      for (std::size_t i = 0; i != source->size(); ++i) start_copy((*source)[i], (*copy)[i]);
    } else {
      for (const auto& [key, member] : source->as_object()) start_copy(member, (*copy)[key]);
    }
  }
}

Value::Value(Value&& other) noexcept : content_(std::move(other.content_)) { other.content_.emplace<std::nullptr_t>(); }

Value& Value::operator=(Value other) noexcept {
  content_ = std::move(other.content_);
  return *this;
}

Value::~Value() {
  constexpr int levels_by_recursion = 32;
  if (size() == 0) return;
  Array too_deep;
  dismantle(levels_by_recursion, too_deep);
  while (!too_deep.empty()) {
    Value next = std::move(too_deep.back());
    too_deep.pop_back();
    next.dismantle(levels_by_recursion, too_deep);
  }
}

void Value::dismantle(int levels, Array& too_deep) noexcept {
  if (size() == 0) return;
  if (levels == 0) return too_deep.push_back(std::move(*this));
  if (auto* elements = std::get_if<Array>(&content_)) {
    for (Value& element : *elements) element.dismantle(levels - 1, too_deep);
  } else if (auto* members = std::get_if<Object>(&content_)) {
    for (auto& member : *members) member.second.dismantle(levels - 1, too_deep);
  }
  content_.emplace<std::nullptr_t>();
}

Value::Kind Value::kind() const noexcept {
  using enum Kind;
  static constexpr std::array of_alternative{null, boolean, number, number, number, string, array, object};
  return of_alternative[content_.index()];
}

const std::string& Value::as_string() const {
  if (!is_string()) throw ParseError("", "expected a string");
  return std::get<std::string>(content_);
}

const Array& Value::as_array() const {
  if (!is_array()) throw ParseError("", "expected an array");
  return std::get<Array>(content_);
}

const Object& Value::as_object() const {
  if (!is_object()) throw ParseError("", "expected an object");
  return std::get<Object>(content_);
}

Array& Value::as_array() { return const_cast<Array&>(std::as_const(*this).as_array()); }

Object& Value::as_object() { return const_cast<Object&>(std::as_const(*this).as_object()); }

const Value& Value::operator[](std::string_view key) const noexcept {
  const auto* members = std::get_if<Object>(&content_);
  if (members == nullptr) return absent_value();
  const auto member = members->find(key);
  return member == members->end() ? absent_value() : member->second;
}

const Value& Value::operator[](std::size_t index) const noexcept {
  const auto* elements = std::get_if<Array>(&content_);
  return elements != nullptr && index < elements->size() ? (*elements)[index] : absent_value();
}

Value& Value::operator[](std::string_view key) {
  if (is_null()) *this = Object();
  return as_object()[key];
}

Value& Value::operator[](std::size_t index) {
  Array& elements = as_array();
  if (index >= elements.size()) {
    throw ParseError("", std::string("expected an array with an element at index ").append(std::to_string(index)));
  }
  return elements[index];
}

void Value::push_back(Value element) {
  if (is_null()) *this = Array();
  as_array().push_back(std::move(element));
}

bool Value::contains(std::string_view key) const noexcept { return &(*this)[key] != &absent_value(); }

std::size_t Value::size() const noexcept {
  if (const auto* elements = std::get_if<Array>(&content_)) return elements->size();
  const auto* members = std::get_if<Object>(&content_);
  return members != nullptr ? members->size() : 0;
}

bool operator==(const Value& left, const Value& right) {
  std::vector<std::pair<const Value*, const Value*>> unopened;
  const auto alike = [&](const Value& a, const Value& b) {
    if (a.kind() != b.kind() || a.size() != b.size()) return false;
    if (a.is_bool()) return a.as<bool>() == b.as<bool>();
    if (a.is_number()) return is_same_number(a.content_, b.content_);
    if (a.is_string()) return a.as_string() == b.as_string();
    if (a.size() != 0) unopened.emplace_back(&a, &b);
    return true;
  };

  if (!alike(left, right)) return false;
  while (!unopened.empty()) {
    const auto [a, b] = unopened.back();
    unopened.pop_back();
    if (a->is_array()) {
      for (std::size_t i = 0; i != a->size(); ++i) {
        if (!alike((*a)[i], (*b)[i])) return false;
      }
    } else {
      for (const auto& [key, member] : a->as_object()) {
        if (!b->contains(key) || !alike(member, (*b)[key])) return false;
      }
    }
  }
  return true;
}

}  // namespace sluice::json
