// What the samples of filters.md take for granted.
struct User;
struct Account {
  std::string name;
};
struct Sessions {
  Mono<User> find(const std::string& secret) const;
};
RouterFunction api_routes();
Mono<Account> check(Credential credential);
extern const Sessions sessions;
