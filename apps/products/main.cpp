#include <products/routes.hpp>

struct ProductsSettings {
  std::string database = "sqlite:products.db";
  std::string database_user;
  std::string database_password;

  static constexpr sluice::SettingHelp help[] = {
      {"database", "sqlite:PATH, sqlite::memory: or postgres://HOST/NAME"},
      {"database_user", "Takes the place of the URL's user"},
      {"database_password", "Takes the place of the URL's password; set it as SLUICE_DATABASE_PASSWORD"}};
};

int main(int argc, char** argv) {
  return sluice::serve(argc, argv, [](const ProductsSettings& settings) {
    const sluice::data::Database database(
        {.url = settings.database, .user = settings.database_user, .password = settings.database_password});
    return products::routes(products::product_service(database));
  });
}
