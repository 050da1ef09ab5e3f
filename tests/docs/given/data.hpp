struct Product;
extern const data::Database db;
extern const data::Repository<Product>& products;
