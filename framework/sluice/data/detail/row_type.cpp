#include <sluice/data/detail/row_type.hpp>

#include <sluice/data/detail/ascii.hpp>
#include <sluice/data/errors.hpp>

namespace sluice::data::detail {
namespace {

std::string list_of(const Columns& columns) {
  std::string list;
  for (const std::string& name : columns.names) list.append(list.empty() ? "" : ", ").append(name);
  return "(" + list + ")";
}

/// A column with exactly this name goes before those with another spelling of it.
std::size_t find_column(const Columns& columns, std::string_view name) {
  for (const bool exactly : {true, false}) {
    std::size_t found = no_column;
    for (std::size_t column = 0; column != columns.names.size(); ++column) {
      if (exactly ? columns.names[column] != name : !is_same_name(columns.names[column], name)) continue;
      if (found != no_column) {
        throw MappingError("column " + std::string(name) + " is in the result twice " + list_of(columns) +
                           "; rename one with AS");
      }
      found = column;
    }
    if (found != no_column) return found;
  }
  return no_column;
}

std::size_t column_for(const MemberInfo& member, const Columns& columns) {
  if (member.declared.ignored) return no_column;
  if (member.name.empty()) {
    if (columns.names.size() == 1) return 0;
    throw MappingError("a single value is read from one column, but the result has " + list_of(columns));
  }
  std::string_view name = member.declared.name.empty() ? member.name : member.declared.name;
  if (name.size() > 2 && name.starts_with('"')) name = name.substr(1, name.size() - 2);
  std::size_t column = find_column(columns, name);
  if (column == no_column && member.json_name != member.name) column = find_column(columns, member.json_name);
  if (column == no_column && !member.declared.may_be_missing) {
    throw MappingError("column " + std::string(name) + " is not in the result " + list_of(columns));
  }
  return column;
}

const ColumnPlan& make_plan(const Columns& columns, const RowType& type) {
  auto plan = std::make_unique<ColumnPlan>();
  plan->type = &type;
  for (const MemberInfo& member : type.members) plan->column_of_member.push_back(column_for(member, columns));
  return columns.keep(std::move(plan));
}

std::string kind_in_words(Kind kind) {
  constexpr std::array words{"NULL",  "a bool", "an integer", "a real number",   "text",
                             "bytes", "a time", "a date",     "a decimal number"};
  return words.at(static_cast<std::size_t>(kind));
}

/// Leaves out the value itself, which may be a secret.
std::string describe_misfit(const Cell& cell, const MemberInfo& member) {
  if (cell.kind == Kind::null) return "it is NULL, which needs a std::optional";
  if (cell.kind == Kind::unreadable) return "its type, " + std::string(cell.text) + ", cannot be read; cast it to text";
  if (cell.kind == member.kind) return "it has " + kind_in_words(cell.kind) + " that the C++ type cannot hold";
  return "it has " + kind_in_words(cell.kind) + " that cannot be read as " + kind_in_words(member.kind);
}

}  // namespace

void read_row(const Row& row, const RowType& type, ItemTaker& taker) {
  const ColumnPlan* plan = row.columns->plan_for(&type);
  if (plan == nullptr) plan = &make_plan(*row.columns, type);
  const std::vector<std::size_t>& sources = plan->column_of_member;
  std::size_t column = no_column;
  const auto misfit = [&](const std::string& reason) {
    return MappingError("column " + row.columns->names.at(column) + ": " + reason);
  };
  try {
    if (type.read(row.cells, sources.data(), column, taker)) return;
  } catch (const std::exception& refusal) {
    if (column == no_column) throw;
    throw misfit(refusal.what());
  }
  const auto member = static_cast<std::size_t>(std::find(sources.begin(), sources.end(), column) - sources.begin());
  throw misfit(describe_misfit(row.cells[column], type.members[member]));
}

}  // namespace sluice::data::detail
