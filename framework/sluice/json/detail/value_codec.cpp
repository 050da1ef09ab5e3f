#include <sluice/json/value.hpp>

namespace sluice::json::detail {

/// Counts depth on the way down, which the general writer does not.
class ValueWriter {
 public:
  static char* put_at_depth(const Value& value, std::size_t depth, char* at, ByteBuffer& out) {
    const auto& content = value.content_.as;
    switch (value.content_.tag) {
      case Value::Tag::null: return put_with_room(nullptr, at, out);
      case Value::Tag::boolean: return put_with_room(content.boolean, at, out);
      case Value::Tag::int64: return put_with_room(content.int64, at, out);
      case Value::Tag::uint64: return put_with_room(content.uint64, at, out);
      case Value::Tag::floating: return put_with_room(content.floating, at, out);
      case Value::Tag::string: return put_with_room(*content.string, at, out);
      default: break;
    }
    if (depth == depth_ceiling) throw WriteError("JSON cannot write a Value nested deeper than 1024 levels");
    return value.is_array() ? put_array(*content.array, depth + 1, at, out)
                            : put_object(*content.object, depth + 1, at, out);
  }

 private:
  static char* put_array(const Array& elements, std::size_t depth, char* at, ByteBuffer& out) {
    at = put_literal("[", at, out);
    for (const Value& element : elements) at = put_literal(",", put_at_depth(element, depth, at, out), out);
    return put_literal("]", elements.empty() ? at : at - 1, out);
  }

  static char* put_object(const Object& members, std::size_t depth, char* at, ByteBuffer& out) {
    at = put_literal("{", at, out);
    for (const auto& [key, member] : members) {
      at = put_literal(":", put_with_room(key, at, out), out);
      at = put_literal(",", put_at_depth(member, depth, at, out), out);
    }
    return put_literal("}", members.empty() ? at : at - 1, out);
  }
};

char* put_dynamic(const Value& value, char* at, ByteBuffer& out) {
  return ValueWriter::put_at_depth(value, 0, at, out);
}

bool read_dynamic(Node node, Value& target, Failure& failure) {
  switch (node.tag()) {
    case Node::Tag::object: target = Object(); return read_into(node, target.as_object(), failure);
    case Node::Tag::array: target = Array(); return read_into(node, target.as_array(), failure);
    case Node::Tag::string: target = node.string(); break;
    case Node::Tag::int64: target = node.int64(); break;
    case Node::Tag::uint64: target = node.uint64(); break;
    case Node::Tag::floating: target = node.floating(); break;
    case Node::Tag::null: target = nullptr; break;
    default: target = node.is(Node::Tag::yes); break;
  }
  return true;
}

}  // namespace sluice::json::detail
