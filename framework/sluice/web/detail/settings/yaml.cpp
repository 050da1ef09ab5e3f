#include <sluice/web/detail/settings/yaml.hpp>

#include <sluice/json/utf8.hpp>

#include <yaml-cpp/yaml.h>

#include <cerrno>
#include <fstream>
#include <system_error>

namespace sluice::detail {
namespace {

constexpr std::size_t largest_yaml_file = std::size_t{1} << 20;
constexpr int deepest_yaml = 64;

/// Copies a document, within bounds: through aliases a small one can be endless.
class YamlCopier {
 public:
  Given copy(const YAML::Node& node, int line, int depth = 0) {
    spent_ += 32 + (node.IsScalar() ? node.Scalar().size() : 0);
    if (depth > deepest_yaml || spent_ > 4 * largest_yaml_file) {
      throw YamlError("the settings are too large or too deeply nested", line);
    }
    Given given{.line = line};
    if (node.IsScalar()) {
      given.kind = Given::Kind::text;
      given.text = node.Scalar();
      if (!json::is_valid_utf8(given.text)) throw YamlError("this is not UTF-8; save the file as UTF-8", line);
    } else if (node.IsSequence()) {
      given.kind = Given::Kind::list;
      for (const YAML::Node& item : node) given.children.push_back(copy(item, item.Mark().line + 1, depth + 1));
    } else if (node.IsMap()) {
      given.kind = Given::Kind::map;
      for (const auto& entry : node) given.children.push_back(copy_entry(entry.first, entry.second, depth + 1));
    }
    return given;
  }

 private:
  Given copy_entry(const YAML::Node& key, const YAML::Node& value, int depth) {
    const int line = key.Mark().line + 1;
    if (!key.IsScalar()) throw YamlError("expected a name before the colon", line);
    Given entry = copy(value, line, depth);
    entry.key = copy(key, line, depth).text;
    return entry;
  }

  std::size_t spent_ = 0;
};

/// YAML counts a lone CR as a line end, but yaml-cpp does not, so a comment would swallow all that follows.
std::string with_line_feeds(std::string text) {
  const bool is_utf16 = text.find('\0') != std::string::npos;
  for (std::size_t i = 0; i < text.size() && !is_utf16; ++i) {
    if (text[i] == '\r' && text[i + 1] != '\n') text[i] = '\n';
  }
  return text;
}

/// The usual causes of a syntax error that the parser's own message does not name.
const char* likely_cause(const std::string& text) {
  const auto a_line_starts_with = [lines = '\n' + text](const std::string& start) {
    return lines.find('\n' + start) != std::string::npos;
  };
  if (a_line_starts_with("```")) return "; remove the ``` lines around it";
  if (a_line_starts_with("\t")) return "; indent with spaces, not tabs";
  if (text.find(":\xc2\xa0") != std::string::npos) return "; there is a no-break space after a colon";
  if (a_line_starts_with("//") || text.find(" // ") != std::string::npos) return "; a comment starts with #, not //";
  return "";
}

}  // namespace

Given parse_yaml(const std::string& text) {
  try {
    Given only;
    for (const YAML::Node& document : YAML::LoadAll(with_line_feeds(text))) {
      if (document.IsNull()) continue;
      const int line = document.Mark().line + 1;
      if (only.kind != Given::Kind::nothing) throw YamlError("a second document begins here; use only one", line);
      only = YamlCopier().copy(document, line);
    }
    return only;
  } catch (const YAML::Exception& failure) {
    throw YamlError("not valid YAML: " + failure.msg + likely_cause(text), failure.mark.line + 1);
  }
}

Given read_yaml_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text(largest_yaml_file + 1, '\0');
  if (file) file.read(text.data(), static_cast<std::streamsize>(text.size()));
  if (file) throw YamlError("a settings file may be at most 1 MiB", 0);
  if (!file.eof()) throw YamlError("cannot be read: " + std::generic_category().message(errno), 0);
  text.resize(static_cast<std::size_t>(file.gcount()));
  return parse_yaml(text);
}

}  // namespace sluice::detail
