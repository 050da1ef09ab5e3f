#pragma once

#include <sluice/data/detail/row_type.hpp>

#include <string_view>
#include <vector>

// Conditions and sort orders without their entity type.
namespace sluice::data::detail {

/// A piece of SQL. In the pattern, `{column}` is the member's column, `{bytewise}` the same made to compare alike on
/// every engine, `{values}` the placeholders of the values, and `{position}` the dialect's function of that name.
struct Term {
  std::string_view pattern;
  std::size_t member = 0;
  Values values;
};

class Criteria {
 public:
  enum class Joint { none, all, any };

  /// SQLite refuses an expression that is 1000 deep.
  static constexpr std::size_t max_tests = 500;

  /// Matches every row.
  Criteria() = default;
  explicit Criteria(Term test);

  /// Throws ValueError past `max_tests`.
  Criteria joined(Joint joint, Criteria other) &&;
  Criteria negated() &&;

  /// In the order in which they are written.
  const std::vector<Term>& terms() const noexcept { return terms_; }

 private:
  void make_operand_of(Joint joint);

  std::vector<Term> terms_;
  std::size_t tests_ = 0;
  Joint outermost_ = Joint::none;
};

struct SortKey {
  std::size_t member;
  bool is_descending;
};

using SortKeys = std::vector<SortKey>;

/// Sort::parse.
SortKeys parse_sort(std::string_view text, std::span<const MemberInfo> members, std::span<const json::Field> fields);

}  // namespace sluice::data::detail
