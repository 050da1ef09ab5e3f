#include <sluice/data/detail/named_sql.hpp>

#include <sluice/data/detail/ascii.hpp>
#include <sluice/data/detail/codec.hpp>
#include <sluice/data/detail/sql_scanner.hpp>
#include <sluice/data/errors.hpp>

namespace sluice::data::detail {
namespace {

ScannedSql scan_checked(std::string_view sql, Engine engine) {
  if (sql.contains('\0')) throw SqlError("the SQL has a NUL byte");
  ScannedSql scanned = scan_sql(sql, engine);
  if (scanned.verbs.empty()) throw SqlError("the SQL has no statement");
  if (scanned.has_native_parameter) throw SqlError("write each parameter as :name, and give it a value with bind()");
  const auto controls_transaction = [engine](const std::string& verb) {
    // In SQLite, an END that is not first may close a trigger's body.
    if (verb == "end") return engine == Engine::postgres;
    return is_any_of(verb, {"begin", "start", "commit", "rollback", "abort", "savepoint", "release"});
  };
  if (scanned.verbs.front() == "end" || std::any_of(scanned.verbs.begin(), scanned.verbs.end(), controls_transaction)) {
    throw SqlError("SQL cannot begin or end a transaction; use Database::transaction");
  }
  return scanned;
}

/// A name that has a value, and the placeholders that stand for it once it has been used.
struct Slot {
  std::string_view name;
  const Values* values;
  std::string placeholders;
};

/// Sorted by name.
std::vector<Slot> slots_for(const Bindings& bindings) {
  std::vector<Slot> slots;
  slots.reserve(bindings.size());
  for (const Binding& binding : bindings) slots.push_back({binding.name, &binding.values, {}});
  std::sort(slots.begin(), slots.end(),
            [](const Slot& a, const Slot& b) { return a.name != b.name ? a.name < b.name : a.values > b.values; });
  const auto same_name = [](const Slot& a, const Slot& b) { return a.name == b.name; };
  slots.erase(std::unique(slots.begin(), slots.end(), same_name), slots.end());
  return slots;
}

void give_numbers(Slot& slot, char placeholder, Values& values) {
  if (slot.values->empty()) throw ValueError(std::string(slot.name) + ": SQL has no empty list");
  require_few_enough(values.size() + slot.values->size());
  for (const Value& value : *slot.values) {
    require_storable(value, slot.name);
    values.push_back(value);
    if (!slot.placeholders.empty()) slot.placeholders += ", ";
    slot.placeholders.append(1, placeholder).append(std::to_string(values.size()));
  }
}

std::string with_numbers(std::string_view sql, const ScannedSql& scanned, const Bindings& bindings, char placeholder,
                         Values& values) {
  std::vector<Slot> slots = slots_for(bindings);
  std::string text;
  text.reserve(sql.size());
  std::size_t copied = 0;
  for (const ScannedSql::Parameter& parameter : scanned.parameters) {
    const auto slot = std::lower_bound(slots.begin(), slots.end(), parameter.name,
                                       [](const Slot& other, std::string_view name) { return other.name < name; });
    if (slot == slots.end() || slot->name != parameter.name) {
      throw SqlError("no value is bound to :" + std::string(parameter.name));
    }
    if (slot->placeholders.empty()) give_numbers(*slot, placeholder, values);
    text += sql.substr(copied, parameter.offset - copied);
    if (!text.empty() && json::detail::is_identifier_byte(text.back())) text += ' ';
    text += slot->placeholders;
    copied = parameter.offset + 1 + parameter.name.size();
  }
  for (const Slot& slot : slots) {
    if (slot.placeholders.empty())
      throw SqlError("a value is bound to :" + std::string(slot.name) + ", which the SQL lacks");
  }
  return text.append(sql.substr(copied));
}

}  // namespace

void require_few_enough(std::size_t parameters) {
  if (parameters > max_parameters) {
    throw ValueError("a statement can have at most " + std::to_string(max_parameters) + " values");
  }
}

Ref<Request> request_for_sql(std::string_view sql, const std::vector<Bindings>& runs, const Dialect& dialect) {
  sql = without_byte_order_mark(sql);
  const ScannedSql scanned = scan_checked(sql, dialect.engine);
  // Only the engine can tell the statements in the body of a trigger or a function from those that follow it.
  if (scanned.verbs.size() > 1 && scanned.verbs.front() != "create") {
    throw SqlError("sql() takes one statement; run several in a transaction, or as a migration");
  }
  auto request = make_ref<Request>();
  Ref<const Statement> statement;
  for (const Bindings& bindings : runs) {
    Values values;
    std::string text = with_numbers(sql, scanned, bindings, dialect.placeholder, values);
    if (!statement || statement->sql != text) statement = make_ref<Statement>(std::move(text), scanned.verbs.front());
    request->commands.push_back({statement, std::move(values)});
  }
  return request;
}

Ref<Request> request_for_script(std::string script, const Dialect& dialect) {
  const ScannedSql scanned = scan_checked(script, dialect.engine);
  if (!scanned.parameters.empty()) throw SqlError("a script cannot have parameters");
  return request_for({make_ref<Statement>(std::move(script), scanned.verbs.front())}, Expect::script);
}

}  // namespace sluice::data::detail
