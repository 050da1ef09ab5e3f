#include <sluice/json/value.hpp>

// A program can nest a Value to any depth, so copying, comparing and destroying keep their own lists of work
// instead of recursing.
namespace sluice::json {
namespace {

const Value& absent_value() noexcept {
  static const Value null;
  return null;
}

}  // namespace

Value::Value(const char* text) {
  if (text != nullptr) *this = std::string(text);
}

Value::Value(std::string_view text) : Value(std::string(text)) {}
Value::Value(std::string text) : content_{Tag::string, {.string = new std::string(std::move(text))}} {}
Value::Value(Array elements) : content_{Tag::array, {.array = new Array(std::move(elements))}} {}
Value::Value(Object members) : content_{Tag::object, {.object = new Object(std::move(members))}} {}

Value::Value(const Value& other) : Value() {
  std::vector<std::pair<const Value*, Value*>> unfilled;
  const auto start_copy = [&](const Value& source, Value& copy) {
    if (source.is_string()) {
      copy = source.as_string();
    } else if (source.is_array()) {
      copy = Array(source.size());
    } else if (source.is_object()) {
      copy = Object();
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

void Value::destroy() noexcept {
  std::vector<Content> detached;
  const auto detach = [&](Value& child) {
    if (child.size() != 0) detached.push_back(std::exchange(child.content_, {}));
  };

  for (Content next = content_;; detached.pop_back()) {
    if (next.tag == Tag::string) {
      delete next.as.string;
    } else if (next.tag == Tag::array) {
      for (Value& element : *next.as.array) detach(element);
      delete next.as.array;
    } else {
      for (auto& member : *next.as.object) detach(member.second);
      delete next.as.object;
    }
    if (detached.empty()) return;
    next = detached.back();
  }
}

Value::Kind Value::kind() const noexcept {
  switch (content_.tag) {
    case Tag::null: return Kind::null;
    case Tag::boolean: return Kind::boolean;
    case Tag::string: return Kind::string;
    case Tag::array: return Kind::array;
    case Tag::object: return Kind::object;
    default: return Kind::number;
  }
}

const std::string& Value::as_string() const {
  if (!is_string()) throw ParseError("", "expected a string");
  return *content_.as.string;
}

const Array& Value::as_array() const {
  if (!is_array()) throw ParseError("", "expected an array");
  return *content_.as.array;
}

const Object& Value::as_object() const {
  if (!is_object()) throw ParseError("", "expected an object");
  return *content_.as.object;
}

Array& Value::as_array() { return const_cast<Array&>(std::as_const(*this).as_array()); }

Object& Value::as_object() { return const_cast<Object&>(std::as_const(*this).as_object()); }

const Value& Value::operator[](std::string_view key) const noexcept {
  if (!is_object()) return absent_value();
  const auto member = content_.as.object->find(key);
  return member == content_.as.object->end() ? absent_value() : member->second;
}

const Value& Value::operator[](std::size_t index) const noexcept {
  return is_array() && index < size() ? (*content_.as.array)[index] : absent_value();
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

bool Value::contains(std::string_view key) const noexcept { return is_object() && content_.as.object->contains(key); }

std::size_t Value::size() const noexcept {
  if (is_array()) return content_.as.array->size();
  return is_object() ? content_.as.object->size() : 0;
}

bool Value::equals_number(const Value& other) const noexcept {
  // Integers are compared as integers, since neighbouring large ones become the same double.
  const auto exact = [](Content number) -> Content {
    if (number.tag != Tag::floating) return number;
    const double value = number.as.floating;
    if (value >= 0x1p63 && value < 0x1p64) return {Tag::uint64, {.uint64 = static_cast<std::uint64_t>(value)}};
    const bool whole =
        value >= -0x1p63 && value < 0x1p63 && static_cast<double>(static_cast<std::int64_t>(value)) == value;
    return whole ? Content{Tag::int64, {.int64 = static_cast<std::int64_t>(value)}} : number;
  };
  const Content left = exact(content_);
  const Content right = exact(other.content_);
  if (left.tag != right.tag) return false;
  if (left.tag == Tag::floating) return left.as.floating == right.as.floating;
  return left.tag == Tag::int64 ? left.as.int64 == right.as.int64 : left.as.uint64 == right.as.uint64;
}

bool operator==(const Value& left, const Value& right) {
  std::vector<std::pair<const Value*, const Value*>> unopened;
  const auto alike = [&](const Value& a, const Value& b) {
    if (a.kind() != b.kind() || a.size() != b.size()) return false;
    if (a.is_bool()) return a.content_.as.boolean == b.content_.as.boolean;
    if (a.is_number()) return a.equals_number(b);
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
