#include <students/student_repository.hpp>

namespace students {

std::vector<Student> StudentRepository::find_all() const {
  return table_.read([](const Table& table) {
    std::vector<Student> all;
    all.reserve(table.rows.size());
    for (const auto& [id, student] : table.rows) all.push_back(student);
    return all;
  });
}

std::optional<Student> StudentRepository::find(int id) const {
  return table_.read([&](const Table& table) -> std::optional<Student> {
    if (!table.rows.contains(id)) return std::nullopt;
    return table.rows.at(id);
  });
}

Student StudentRepository::add(const StudentDetails& details) const {
  return table_.update([&](Table& table) {
    const int id = ++table.last_id;
    return table.rows[id] = {id, details.name, details.city};
  });
}

std::optional<Student> StudentRepository::replace(int id, const StudentDetails& details) const {
  return table_.update([&](Table& table) -> std::optional<Student> {
    if (!table.rows.contains(id)) return std::nullopt;
    return table.rows[id] = {id, details.name, details.city};
  });
}

bool StudentRepository::remove(int id) const {
  return table_.update([&](Table& table) { return table.rows.erase(id) == 1; });
}

}  // namespace students
