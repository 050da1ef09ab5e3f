#include <sluice/data.hpp>

using namespace sluice;

struct Item {
  long id;
  int stock;
};

struct Tagged {
  long key;
  std::vector<std::string> tags;
};

void make_mistake([[maybe_unused]] const data::Database& db) {
#if defined(ENTITY_WITHOUT_ID)
  const data::Repository<Tagged> rows(db);
#elif defined(MEMBER_FITS_NO_COLUMN)
  (void)db.sql("SELECT * FROM tagged").all<Tagged>();
#elif defined(FIELD_OF_ANOTHER_KIND)
  (void)(field(&Item::stock) < 9.5);
#endif
}
