#include "trace.hpp"

#include <fstream>
#include <iomanip>
#include <sstream>
#include <stdexcept>

namespace traces {
namespace {

/// Reads a JSON object whose values are all strings or arrays of strings.
std::map<std::string, Lines> read_fields(const std::string& line) {
  std::map<std::string, Lines> fields;
  std::istringstream in(line);
  Lines* values = nullptr;
  for (char next = 0; in >> next;) {
    if (next != '"') continue;
    std::string text;
    in.unget() >> std::quoted(text) >> std::ws;
    if (in.peek() == ':') {
      values = &fields[text];
    } else if (values != nullptr) {
      values->push_back(text);
    }
  }
  return fields;
}

Traces read_traces(const std::string& name) {
  std::ifstream file(SLUICE_TESTS_DIR "/traces/data/" + name);
  if (!file) throw std::runtime_error("cannot open " + name);
  Traces all;
  for (std::string line; std::getline(file, line);) {
    auto fields = read_fields(line);
    const auto text = [&](const char* key) { return fields[key].empty() ? std::string() : fields[key].front(); };
    all[text("id")] = {
        text("script"), {fields["signals"], fields["probe"], fields["dropped"]}, text("quirk"), text("departure")};
  }
  return all;
}

}  // namespace

const Traces& recorded() {
  static const Traces all = read_traces("reactor.jsonl");
  return all;
}

const Traces& differences() {
  static const Traces all = read_traces("differences.jsonl");
  return all;
}

}  // namespace traces
