#include <sluice/web/detail/settings/yaml.hpp>

#include <sluice/json/utf8.hpp>

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <cerrno>
#include <fstream>
#include <map>
#include <optional>
#include <sstream>
#include <system_error>
#include <utility>

namespace sluice::detail {
namespace {

constexpr std::size_t largest_yaml_file = std::size_t{1} << 20;
constexpr std::size_t deepest_yaml = 64;

/// Builds the one document of a text from the parser's events. `YAML::Load` would ignore a second document, and
/// `YAML::LoadAll` finds empty ones without end at a stray comma.
class YamlBuilder final : public YAML::EventHandler {
 public:
  Given document;
  /// That of the latest event.
  int line = 0;

 private:
  struct Unfinished {
    Given given;
    YAML::anchor_t anchor;
    /// In a map, the name that awaits its value.
    std::optional<Given> key;
  };

  void OnDocumentStart(const YAML::Mark& mark) override {
    if (std::exchange(document_start_, mark.pos) == mark.pos) {
      throw YamlError("not valid YAML: a comma outside brackets; write a list as [a, b]", mark.line + 1);
    }
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    add(begin(Given::Kind::nothing, mark), anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    Given given = begin(Given::Kind::text, mark, tag);
    if (!json::is_valid_utf8(text)) throw YamlError("this is not UTF-8; save the file as UTF-8", line);
    given.text = text;
    add(std::move(given), anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    line = mark.line + 1;
    const auto found = anchored_.find(anchor);
    if (found == anchored_.end()) throw YamlError("a value cannot contain itself", line);
    Given given = copy(found->second, open_.size());
    given.line = line;
    add(std::move(given), YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open_.push_back({begin(Given::Kind::list, mark, tag), anchor, std::nullopt});
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open_.push_back({begin(Given::Kind::map, mark, tag), anchor, std::nullopt});
  }
  void OnSequenceEnd() override { OnMapEnd(); }
  void OnMapEnd() override {
    Unfinished last = std::move(open_.back());
    open_.pop_back();
    add(std::move(last.given), last.anchor);
  }

  Given begin(Given::Kind kind, const YAML::Mark& mark, const std::string& tag = {}) {
    line = mark.line + 1;
    if (tag.size() > 1 && tag.starts_with('!'))
      throw YamlError("tags are not supported; quote a value that starts with !", line);
    spend(0, open_.size());
    return {.kind = kind, .line = line};
  }

  void add(Given given, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) anchored_[anchor] = copy(given, open_.size());
    if (open_.empty()) return add_document(std::move(given));
    Unfinished& outer = open_.back();
    if (outer.given.kind == Given::Kind::map) {
      if (!outer.key) return set_key(outer, std::move(given));
      given.key = std::move(outer.key->text);
      given.is_below_key = given.line > outer.key->line;
      given.line = outer.key->line;
      outer.key.reset();
    }
    outer.given.children.push_back(std::move(given));
  }

  static void set_key(Unfinished& map, Given key) {
    if (key.kind != Given::Kind::text) throw YamlError("expected a name before the colon", key.line);
    if (key.text == "<<") throw YamlError("merging with << is not supported; write each setting out", key.line);
    map.key = std::move(key);
  }

  void add_document(Given given) {
    if (given.kind == Given::Kind::nothing) return;
    if (document.kind != Given::Kind::nothing)
      throw YamlError("a second document begins here; use only one", given.line);
    document = std::move(given);
  }

  /// Within bounds, since through aliases a small document can be vast.
  Given copy(const Given& given, std::size_t depth) {
    count(given, depth);
    return given;
  }
  void count(const Given& given, std::size_t depth) {
    spend(given.text.size() + given.key.size(), depth);
    for (const Given& child : given.children) count(child, depth + 1);
  }
  void spend(std::size_t bytes, std::size_t depth) {
    spent_ += 32 + bytes;
    if (depth > deepest_yaml || spent_ > 4 * largest_yaml_file) {
      throw YamlError("the settings are too large or too deeply nested", line);
    }
  }

  std::vector<Unfinished> open_;
  std::map<YAML::anchor_t, Given> anchored_;
  int document_start_ = -1;
  std::size_t spent_ = 0;
};

/// Keeps yaml-cpp from silently swallowing the rest of a text. It does so after a comment that ends in a lone CR, and
/// after a quote that is never closed unless something follows the last line end.
std::string guarded_yaml(std::string text) {
  const bool is_utf16 = text.contains('\0');
  if (is_utf16) return text.append(text.ends_with('\0') ? "\n\0#\0" : "\0\n\0#", 4);
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\r' && text[i + 1] != '\n') text[i] = '\n';
  }
  return text.append(text.ends_with('\n') ? "#" : "\n#");
}

/// The usual causes of a syntax error that the parser's own message does not name.
const char* likely_cause(const std::string& text) {
  const std::pair<std::string_view, const char*> causes[] = {
      {"\n```", "; remove the ``` lines around it"},
      {"\n\t", "; indent with spaces, not tabs"},
      {":\xc2\xa0", "; there is a no-break space after a colon"},
      {"\n//", "; a comment starts with #, not //"},
      {" // ", "; a comment starts with #, not //"},
      {": ::", "; put :: in quotes"},
  };
  const std::string lines = '\n' + text;
  for (const auto& [sign, cause] : causes) {
    if (lines.contains(sign)) return cause;
  }
  return "";
}

}  // namespace

Given parse_yaml(const std::string& text) {
  std::istringstream input(guarded_yaml(text));
  YamlBuilder builder;
  try {
    YAML::Parser parser(input);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& failure) {
    if (failure.msg == YAML::ErrorMsg::EOF_IN_SCALAR)
      throw YamlError("not valid YAML: a quote is never closed", builder.line);
    // yaml-cpp 0.8 adds the alias's name to its message, and that may be a password.
    const bool is_alias =
        failure.msg == YAML::ErrorMsg::ALIAS_NOT_FOUND || failure.msg.starts_with(YAML::ErrorMsg::UNKNOWN_ANCHOR);
    const std::string fault =
        is_alias ? "an alias has no anchor; quote a value that starts with *" : failure.msg + likely_cause(text);
    throw YamlError("not valid YAML: " + fault, failure.mark.line + 1);
  }
  return std::move(builder.document);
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
