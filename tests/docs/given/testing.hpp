// What the samples of testing.md take for granted.
using namespace sluice::test;
struct Student;
Mono<std::string> load_student(int id);
std::string read_settings_file();
extern const RouterFunction routes;
extern const WebTestClient client;
