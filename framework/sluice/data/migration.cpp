#include <sluice/data/migration.hpp>

#include <sluice/data/detail/ascii.hpp>
#include <sluice/data/errors.hpp>

#include <charconv>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <map>

namespace sluice::data {
namespace {

std::string text_of_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text(std::istreambuf_iterator<char>(file), {});
  if (text.empty()) throw MigrationError(path.string() + " is empty, or cannot be read");
  return text;
}

void add_script_file(const std::filesystem::path& path, std::map<std::int64_t, Migration>& found) {
  const std::string ending = detail::lower_case(path.stem().extension().string());
  std::string Migration::* const script = ending == ".sqlite"     ? &Migration::sqlite
                                          : ending == ".postgres" ? &Migration::postgres
                                                                  : &Migration::sql;
  const std::string name = (script == &Migration::sql ? path.stem() : path.stem().stem()).string();
  const char* const first = name.data() + (detail::to_lower(name.front()) == 'v' ? 1 : 0);
  std::int64_t version = 0;
  const auto [rest, fault] = std::from_chars(first, name.data() + name.size(), version);
  if (fault != std::errc() || *rest == '.') {
    throw MigrationError(path.string() + " needs a name that starts with a whole number, as in 001_products.sql");
  }
  Migration& migration = found[version];
  if (!(migration.*script).empty()) throw MigrationError(path.string() + " has the number of another script");
  migration.version = version;
  migration.description = rest;
  std::replace(migration.description.begin(), migration.description.end(), '_', ' ');
  migration.description.erase(0, migration.description.find_first_not_of(" -"));
  migration.*script = text_of_file(path);
}

}  // namespace

std::vector<Migration> read_migrations(const std::string& folder) {
  std::map<std::int64_t, Migration> found;
  try {
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
      const std::filesystem::path& path = entry.path();
      const bool is_hidden = path.filename().string().starts_with('.');
      if (!is_hidden && detail::lower_case(path.extension().string()) == ".sql") add_script_file(path, found);
    }
  } catch (const std::filesystem::filesystem_error& fault) {
    throw MigrationError("cannot read the scripts in " + folder + ": " + fault.code().message());
  }
  if (found.empty()) throw MigrationError(folder + " has no .sql files");
  std::vector<Migration> migrations;
  migrations.reserve(found.size());
  for (auto& [version, migration] : found) migrations.push_back(std::move(migration));
  return migrations;
}

}  // namespace sluice::data
