#include <sluice/data/detail/migrator.hpp>

#include <sluice/data/detail/ascii.hpp>
#include <sluice/data/detail/sql_scanner.hpp>

#include <charconv>

namespace sluice::data::detail {
namespace {

/// The version of the table's layout and of its checksums. Every format has the `format` column.
constexpr int history_format = 1;
constexpr const char* create_history =
    "CREATE TABLE IF NOT EXISTS sluice_migrations (version BIGINT PRIMARY KEY, format INTEGER NOT NULL, "
    "description TEXT NOT NULL, checksum TEXT NOT NULL, applied_at TEXT NOT NULL)";

struct AppliedScript {
  std::int64_t version;
  std::string checksum;
};

struct Script {
  std::string title() const {
    return "migration " + std::to_string(version) + (description.empty() ? "" : " (" + description + ")");
  }

  std::int64_t version;
  std::string description;
  std::string text;
  std::string checksum;
};

/// In order of version.
using Scripts = std::shared_ptr<const std::vector<Script>>;

/// Without what an editor or a checkout changes: a byte order mark, the kind of line end, and space at either end.
std::string normalised(std::string_view text) {
  std::string plain;
  char previous = '\0';
  for (const char c : trimmed(without_byte_order_mark(text))) {
    if (c != '\n' || previous != '\r') plain += c == '\r' ? '\n' : c;
    previous = c;
  }
  return plain;
}

/// 64-bit FNV-1a, in hexadecimal.
std::string checksum_of(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  char digits[16];
  return {digits, std::to_chars(digits, digits + sizeof digits, hash, 16).ptr};
}

Scripts scripts_for(Engine engine, const std::vector<Migration>& migrations) {
  std::vector<Script> scripts;
  for (const Migration& migration : migrations) {
    const std::string& own = engine == Engine::sqlite ? migration.sqlite : migration.postgres;
    const std::string text = normalised(own.empty() ? migration.sql : own);
    const Script& script =
        scripts.emplace_back(Script{migration.version, migration.description, text, checksum_of(text)});
    if (script.version < 1) throw MigrationError(script.title() + " needs a version of at least 1");
    if (text.empty()) throw MigrationError(script.title() + " has no script for this engine");
  }
  std::sort(scripts.begin(), scripts.end(), [](const Script& a, const Script& b) { return a.version < b.version; });
  const auto repeated = std::adjacent_find(scripts.begin(), scripts.end(),
                                           [](const Script& a, const Script& b) { return a.version == b.version; });
  if (repeated != scripts.end()) throw MigrationError(repeated->title() + " has the version of another");
  return std::make_shared<const std::vector<Script>>(std::move(scripts));
}

/// Null if there is none. The database may be ahead of the scripts, as it is for an old replica during an upgrade.
const Script* first_pending(const std::vector<Script>& scripts, const std::vector<AppliedScript>& applied) {
  for (std::size_t i = 0; i != scripts.size(); ++i) {
    const Script& script = scripts[i];
    if (i == applied.size()) return &script;
    const std::string other = "migration " + std::to_string(applied[i].version);
    if (applied[i].version < script.version) throw MigrationError(other + " was applied, but its script is missing");
    if (applied[i].version > script.version) {
      throw MigrationError(script.title() + " was never applied, but " + other + " was; give it a higher version");
    }
    if (applied[i].checksum != script.checksum) {
      throw MigrationError(script.title() + " has been edited since it was applied; undo that, and add a new script");
    }
  }
  return nullptr;
}

Mono<void> run_script(const Database& database, const std::string& text) {
  return mono::defer([core = database.core(), text] {
    return Mono<void>(execute({"migrate", {}}, core, request_for_script(text, core->driver->dialect()), nullptr));
  });
}

Flux<AppliedScript> lock_and_read_history(const Database& database) {
  const std::string lock(database.core()->driver->dialect().migration_lock);
  const auto read_if_known = [database](int format) {
    if (format > history_format) {
      throw MigrationError("the table sluice_migrations has format " + std::to_string(format) +
                           ", and this program knows only format " + std::to_string(history_format) + "; upgrade it");
    }
    return database.sql("SELECT version, checksum FROM sluice_migrations ORDER BY version").all<AppliedScript>();
  };
  return (lock.empty() ? mono::empty<void>() : run_script(database, lock))
      .then(database.sql(create_history).then())
      .then(database.sql("SELECT COALESCE(MAX(format), 0) FROM sluice_migrations").one<int>())
      .flat_map_many(read_if_known);
}

Mono<std::int64_t> apply_script(const Database& database, const Script& script) {
  const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  const Sql record = database.sql("INSERT INTO sluice_migrations VALUES (:version, :format, :description, :sum, :now)")
                         .bind("version", script.version)
                         .bind("format", history_format)
                         .bind("description", script.description)
                         .bind("sum", script.checksum)
                         .bind("now", json::format_iso8601(now));
  return run_script(database, script.text)
      .on_error_resume<DatabaseError>([title = script.title()](const DatabaseError& error) -> Mono<void> {
        return mono::error(MigrationError(title + " failed: " + error.what(), error.code));
      })
      .then(record.rows_updated());
}

/// Each script has a transaction of its own, which first looks again at what other processes have applied.
Mono<int> apply_pending(const Database& database, const Scripts& scripts) {
  const auto apply_next = [database, scripts](const std::vector<AppliedScript>& applied) {
    const Script* next = first_pending(*scripts, applied);
    return next == nullptr ? mono::just(std::int64_t{0}) : apply_script(database, *next);
  };
  return database.transaction(lock_and_read_history(database).collect_list().flat_map(apply_next))
      .repeat()
      .take_while([](std::int64_t recorded) { return recorded > 0; })
      .count()
      .map([](std::int64_t count) { return static_cast<int>(count); });
}

}  // namespace

Mono<int> apply_migrations(const Database& database, const std::vector<Migration>& migrations) {
  return mono::defer(
      [database, migrations] { return apply_pending(database, scripts_for(database.engine(), migrations)); });
}

}  // namespace sluice::data::detail
