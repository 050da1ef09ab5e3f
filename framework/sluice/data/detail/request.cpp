#include <sluice/data/detail/request.hpp>

namespace sluice::data::detail {

Statement::Statement(std::string text, std::string first_word)
    : sql(std::move(text)), verb(std::move(first_word)), hash(std::hash<std::string>()(sql)) {}

}  // namespace sluice::data::detail
