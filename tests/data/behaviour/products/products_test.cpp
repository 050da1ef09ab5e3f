#include <data/behaviour/fixture.hpp>
#include <products/product_service.hpp>
#include <support/client.hpp>
#include <support/process.hpp>

#include <csignal>
#include <map>

namespace data_test {
namespace {

using products::Product;
using products::ProductNotFound;

const Product laptop{1, "Laptop", 999.99, 10};
const Product mouse{2, "Mouse", 29.99, 50};
const Product keyboard{3, "Keyboard", 79.99, 30};

struct Products {
  const Database db{fresh_database()};
  const std::shared_ptr<const products::ProductService> service = products::product_service(db);
};

TEST_CASE_FIXTURE(Products, "a new database starts with three products, and only once") {
  StepVerifier::create(service->all()).expect_next(laptop, mouse, keyboard).verify_complete();
  StepVerifier::create(service->remove(3)).verify_complete();
  StepVerifier::create(products::product_service(db)->all()).expect_next(laptop, mouse).verify_complete();
  StepVerifier::create(service->create({"Pen", 1.5, 0})).expect_next(Product{4, "Pen", 1.5, 0}).verify_complete();
  StepVerifier::create(service->is_ready()).expect_next(true).verify_complete();
}

TEST_CASE_FIXTURE(Products, "the product service searches and replaces") {
  const Product sold_out{2, "Mouse 100%", 5, 0};
  StepVerifier::create(service->replace(2, {sold_out.name, 5, 0})).expect_next(sold_out).verify_complete();
  StepVerifier::create(service->search("lAP")).expect_next(laptop).verify_complete();
  StepVerifier::create(service->search("%")).expect_next(sold_out).verify_complete();
  StepVerifier::create(service->available()).expect_next(keyboard, laptop).verify_complete();
  StepVerifier::create(service->cheaper_than(79.99)).expect_next(sold_out).verify_complete();
  for (const products::ProductId absent : {0, 9}) {
    StepVerifier::create(service->find(absent)).verify_error<ProductNotFound>();
    StepVerifier::create(service->replace(absent, {"Pen", 1, 1})).verify_error<ProductNotFound>();
  }
}

TEST_CASE_FIXTURE(Products, "a purchase takes from the stock only if there is enough") {
  StepVerifier::create(service->purchase(1, 11)).expect_next(false).verify_complete();
  StepVerifier::create(service->purchase(1, INT64_MAX)).expect_next(false).verify_complete();
  StepVerifier::create(service->purchase(1, 10)).expect_next(true).verify_complete();
  StepVerifier::create(service->find(1)).expect_next(Product{1, "Laptop", 999.99, 0}).verify_complete();
  StepVerifier::create(service->purchase(9, 1)).verify_error<ProductNotFound>();
}

TEST_CASE("the products program sells a stock of 100 to exactly 100 of 500 clients") {
  support::Process program({.command = {PRODUCTS_PROGRAM, "--port", "0", "--database", fresh_database().url}});
  std::string line;
  while (!line.starts_with("Listening on ")) line = program.read_until('\n').value();
  const auto port = static_cast<std::uint16_t>(std::stoi(line.substr(line.rfind(':') + 1)));
  support::Client shopkeeper(port);
  const support::Response added = shopkeeper.request("POST", "/api/products", {"Content-Type: application/json"},
                                                     R"({"id":1,"name":"Ticket","price":5,"stock":100})");
  REQUIRE(added.header("Location") == "/api/products/4");

  std::vector<support::Client> buyers;
  buyers.reserve(500);
  for (int i = 0; i < 500; ++i) buyers.emplace_back(port);
  for (support::Client& buyer : buyers) buyer.send_request("POST", "/api/products/4/purchase?quantity=1");
  std::map<std::string, int> answers;
  for (support::Client& buyer : buyers) ++answers[buyer.read_response().body];
  CHECK(answers["Purchase successful"] == 100);
  CHECK(answers["Insufficient stock"] == 400);
  CHECK(shopkeeper.request("GET", "/api/products/4").body_has(R"("stock":0)"));
  CHECK(shopkeeper.request("GET", "/api/products/1").body_has("Laptop"));
  CHECK(shopkeeper.request("GET", "/api/products/search?name=%00").status == 400);
  program.signal(SIGTERM);
  CHECK(program.wait() == 0);
}

TEST_CASE("the products program refuses a bad URL without logging a password") {
  support::Process program({.command = {PRODUCTS_PROGRAM, "--port", "0", "--database", "mysql://ada:secret@localhost"},
                            .variables = {"SLUICE_DATABASE_PASSWORD=secret"}});
  const std::string output = program.read_rest();
  CHECK(program.wait() == 1);
  CHECK(output.contains("sqlite:PATH"));
  CHECK(!output.contains("secret"));
}

}  // namespace
}  // namespace data_test
