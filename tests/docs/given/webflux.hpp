// What the samples of webflux.md take for granted.
struct Student {
  long id;
};
struct Students {
  Mono<Student> find_by_id(long id) const;
};
extern const Students repository;
