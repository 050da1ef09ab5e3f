public record Student(int id, String name, String city) {
  static Student numbered(int id) {
    return new Student(id, "name" + id, "city" + id);
  }
}
