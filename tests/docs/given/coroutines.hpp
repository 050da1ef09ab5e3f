// What the samples of coroutines.md take for granted.
struct Student {
  int id;
};
struct Photo {
  std::string url;
};
struct Report {
  Student student;
  std::optional<Photo> photo;
};
template <class T>
struct Store {
  Mono<T> find(int id) const;
};
extern const Store<Student> students;
extern const Store<Photo> photos;
