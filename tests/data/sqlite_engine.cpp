#include <data/behaviour/engine.hpp>
#include <support/scratch_folder.hpp>

sluice::data::DatabaseSettings data_test::fresh_database() {
  if (std::getenv("DATA_TESTS_IN_MEMORY") != nullptr) return {.url = "sqlite::memory:"};
  static const support::ScratchFolder folder;
  static int databases = 0;
  return {.url = "sqlite:" + folder / (std::to_string(++databases) + ".db")};
}
