#pragma once

#include <sluice/data/detail/dialect.hpp>
#include <sluice/data/detail/request.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace sluice::data::detail {

struct Binding {
  std::string name;
  /// One, unless a list was bound.
  Values values;
};

/// The values for one run of a statement. Of two with one name, the later counts.
using Bindings = std::vector<Binding>;

/// Turns SQL with `:name` parameters into a command for each of `runs`. Throws SqlError or ValueError.
Ref<Request> request_for_sql(std::string_view sql, const std::vector<Bindings>& runs, const Dialect& dialect);

/// Any number of statements with no parameters. Throws SqlError.
Ref<Request> request_for_script(std::string script, const Dialect& dialect);

/// Throws ValueError if a statement cannot have so many.
void require_few_enough(std::size_t parameters);

}  // namespace sluice::data::detail
