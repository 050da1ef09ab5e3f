#include <sluice/data/detail/criteria.hpp>

#include <sluice/data/detail/ascii.hpp>
#include <sluice/data/errors.hpp>

#include <iterator>

namespace sluice::data::detail {
namespace {

std::size_t sortable_member(std::string_view name, std::span<const MemberInfo> members,
                            std::span<const json::Field> fields) {
  std::string choices;
  for (std::size_t i = 0; i != members.size(); ++i) {
    // The order of a member that JSON hides would give its values away.
    if (members[i].declared.ignored || fields[i].ignored) continue;
    if (is_same_name(name, fields[i].name)) return i;
    choices.append(choices.empty() ? "" : ", ").append(fields[i].name);
  }
  throw ValueError("sort: expected any of " + choices + ", each followed by asc, desc or neither");
}

}  // namespace

Criteria::Criteria(Term test) : tests_(1) { terms_.push_back(std::move(test)); }

void Criteria::make_operand_of(Joint joint) {
  if (terms_.empty()) terms_.push_back({"1 = 1"});
  if (outermost_ == Joint::none || outermost_ == joint) return;
  terms_.insert(terms_.begin(), {"("});
  terms_.push_back({")"});
}

Criteria Criteria::joined(Joint joint, Criteria other) && {
  tests_ += other.tests_;
  if (tests_ > max_tests) {
    throw ValueError("a condition can have at most " + std::to_string(max_tests) + " tests; for a list, use in()");
  }
  make_operand_of(joint);
  other.make_operand_of(joint);
  terms_.push_back({joint == Joint::all ? " AND " : " OR "});
  std::move(other.terms_.begin(), other.terms_.end(), std::back_inserter(terms_));
  outermost_ = joint;
  return std::move(*this);
}

Criteria Criteria::negated() && {
  make_operand_of(Joint::none);
  terms_.insert(terms_.begin(), {"NOT "});
  outermost_ = Joint::none;
  return std::move(*this);
}

SortKeys parse_sort(std::string_view text, std::span<const MemberInfo> members, std::span<const json::Field> fields) {
  SortKeys keys;
  bool may_be_direction = false;
  while (!text.empty()) {
    const std::size_t end = std::min(text.size(), text.find_first_of(", \t\r\n"));
    const std::string word = lower_case(text.substr(0, end));
    text.remove_prefix(std::min(text.size(), end + 1));
    if (word.empty()) continue;
    if (may_be_direction && (word == "asc" || word == "desc")) {
      keys.back().is_descending = word == "desc";
      may_be_direction = false;
    } else {
      keys.push_back({sortable_member(word, members, fields), false});
      may_be_direction = true;
    }
  }
  return keys;
}

}  // namespace sluice::data::detail
