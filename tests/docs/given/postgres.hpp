// What the samples of postgres.md take for granted.
extern const data::Database db;
extern const std::string password;
