#include <sluice/json/value.hpp>

namespace sluice::json::detail {

class ValueCodec {
 public:
  /// Counts depth on the way down, which the general writer does not.
  static char* put_at_depth(const Value& value, std::size_t depth, char* at, ByteBuffer& out) {
    const auto put_content = [&]<class T>(const T& content) {
      if constexpr (OneOf<T, Array, Object>) {
        if (depth == depth_ceiling) throw WriteError("JSON cannot write a Value nested deeper than 1024 levels");
        return put_children(content, depth + 1, at, out);
      } else {
        return put_with_room(content, at, out);
      }
    };
    return std::visit(put_content, value.content_);
  }

  static bool read(Node node, Value& target, Failure& failure) {
    Value::Content& content = target.content_;
    switch (node.tag()) {
      case Node::Tag::object: return read_into(node, content.emplace<Object>(), failure);
      case Node::Tag::array: return read_into(node, content.emplace<Array>(), failure);
      case Node::Tag::string: content.emplace<std::string>(node.string()); break;
      case Node::Tag::int64: content = node.int64(); break;
      case Node::Tag::uint64: content = node.uint64(); break;
      case Node::Tag::floating: content = node.floating(); break;
      case Node::Tag::null: content = nullptr; break;
      default: content = node.is(Node::Tag::yes); break;
    }
    return true;
  }

 private:
  static char* put_children(const Array& elements, std::size_t depth, char* at, ByteBuffer& out) {
    at = put_literal("[", at, out);
    for (const Value& element : elements) at = put_literal(",", put_at_depth(element, depth, at, out), out);
    return put_literal("]", elements.empty() ? at : at - 1, out);
  }

  static char* put_children(const Object& members, std::size_t depth, char* at, ByteBuffer& out) {
    at = put_literal("{", at, out);
    for (const auto& [key, member] : members) {
      at = put_literal(":", put_with_room(key, at, out), out);
      at = put_literal(",", put_at_depth(member, depth, at, out), out);
    }
    return put_literal("}", members.empty() ? at : at - 1, out);
  }
};

char* put_dynamic(const Value& value, char* at, ByteBuffer& out) { return ValueCodec::put_at_depth(value, 0, at, out); }

bool read_entry(Node name, Object& members, Failure& failure) {
  const auto [member, is_new] = members.try_emplace(name.string(), {});
  return is_new ? ValueCodec::read(name.value(), member->second, failure) : failure.because(repeated_key);
}

bool read_dynamic(Node node, Value& target, Failure& failure) { return ValueCodec::read(node, target, failure); }

}  // namespace sluice::json::detail
