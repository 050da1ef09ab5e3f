#include <sluice/data/detail/request.hpp>

#include <sluice/data/detail/ascii.hpp>

namespace sluice::data::detail {

Statement::Statement(std::string text, std::string first_word)
    : sql(std::move(text)), verb(std::move(first_word)), hash(std::hash<std::string>()(sql)) {}

Ref<const Statement> own_statement(std::string sql) {
  std::string verb = lower_case(std::string_view(sql).substr(0, sql.find(' ')));
  return make_ref<Statement>(std::move(sql), std::move(verb));
}

Ref<Request> request_for(Command command, Expect expect) {
  Ref<Request> request = make_ref<Request>();
  request->commands.push_back(std::move(command));
  request->expect = expect;
  return request;
}

}  // namespace sluice::data::detail
