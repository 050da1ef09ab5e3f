#include <doctest/doctest.h>

#include <sluice/test.hpp>
#include <sluice/test/web_test_client.hpp>
#include <students/routes.hpp>

#include <atomic>
#include <thread>

using namespace sluice;
using namespace std::chrono_literals;
using students::Student;
using students::StudentDetails;
using test::WebTestClient;

TEST_CASE("both streams send 30 students, the first after a second and then one a second") {
  const auto client = WebTestClient::bind_to_router(students::routes());
  for (const char* path : {"/student", "/router/customers/stream"}) {
    const auto response = client.get(path).exchange().expect_status(200).expect_content_type(media::event_stream);
    auto script = test::StepVerifier::create(response.body_to_flux<Student>());
    for (int id = 1; id <= 30; ++id) {
      script.expect_no_event(1s).expect_next(Student{id, "name" + std::to_string(id), "city" + std::to_string(id)});
    }
    script.verify_complete();
  }
}

TEST_CASE("count and delay_ms change the stream, within their bounds") {
  const auto client = WebTestClient::bind_to_router(students::routes());
  client.get("/student?count=1&delay_ms=60000")
      .exchange()
      .expect_body_containing("data: {\"id\":1,\"name\":\"name1\",\"city\":\"city1\"}\n\n");
  CHECK(client.get("/student?count=10000&delay_ms=0").exchange().expect_body_list<Student>().size() == 10'000);

  for (const std::string query : {"count=0", "count=10001", "count=many", "delay_ms=-1", "delay_ms=60001"}) {
    client.get("/student?" + query)
        .accept(media::event_stream)
        .exchange()
        .expect_status(400)
        .json_path("$.errors[0].field")
        .is_equal_to(query.substr(0, query.find('=')));
  }
}

TEST_CASE("a student can be added, read, replaced and removed, and an id is never used again") {
  const auto client = WebTestClient::bind_to_router(students::routes());
  client.get("/students").exchange().expect_json("[]");
  client.post("/students")
      .body(StudentDetails{"Ada", "London"})
      .exchange()
      .expect_status(201)
      .expect_header("Location", "/students/1")
      .expect_body(Student{1, "Ada", "London"});
  client.put("/students/1").body(Student{9, "Ada", "Turin"}).exchange().expect_body(Student{1, "Ada", "Turin"});
  client.get("/students/1").exchange().expect_status(200).expect_body(Student{1, "Ada", "Turin"});
  client.delete_("/students/1").exchange().expect_status(204);

  client.get("/students/1").exchange().expect_status(404);
  client.put("/students/1").body(StudentDetails{"Ada", "Turin"}).exchange().expect_status(404);
  client.delete_("/students/1").exchange().expect_status(404);
  client.post("/students").body(StudentDetails{"Alan", "Wilmslow"}).exchange().expect_status(201);
  client.get("/students").exchange().expect_json(R"([{"id":2,"name":"Alan","city":"Wilmslow"}])");
}

TEST_CASE("details that break their rules are refused, field by field, and nothing is stored") {
  const auto client = WebTestClient::bind_to_router(students::routes());
  const auto refusal = client.post("/students").body(StudentDetails{" ", std::string(81, 'x')}).exchange();
  CHECK(refusal.expect_status(400).json_path("$.errors[*].field").value<std::vector<std::string>>() ==
        std::vector<std::string>{"name", "city"});
  client.get("/students").exchange().expect_json("[]");
}

TEST_CASE("the OpenAPI document has the routes, their types and their rules") {
  const auto client = WebTestClient::bind_to_router(students::routes());
  const auto document = client.get("/openapi.json").exchange().expect_status(200);
  document.json_path("$.info.title").is_equal_to("Students");
  document.json_path("$.paths['/students/{id}'].delete.responses['204']").exists();
  document.json_path("$.paths['/student'].get.responses['200'].content['text/event-stream']").exists();
  document.json_path("$.paths['/student'].get.parameters[0].schema.maximum").is_equal_to(10'000);
  document.json_path("$.components.schemas.StudentDetails.properties.name.maxLength").is_equal_to(80);
}

TEST_CASE("clients on several loops at once each get their own id, and lose no change") {
  const Server server = Server::start(students::routes(), {.port = 0, .threads = 4});
  std::atomic<int> failures = 0;
  const auto enrol = [&] {
    const auto client = WebTestClient::bind_to_server(server).with_timeout(1min);
    for (int i = 0; i < 20; ++i) {
      const auto added =
          client.post("/students").body(StudentDetails{"Ada", "London"}).exchange().expect_body<Student>();
      const std::string path = "/students/" + std::to_string(added.id);
      if (client.put(path).body(StudentDetails{"Ada", path}).exchange().status() != 200) ++failures;
      if (client.get("/students").exchange().expect_body_list<Student>().empty()) ++failures;
    }
  };
  std::vector<std::thread> clients(4);
  for (std::thread& client : clients) client = std::thread(enrol);
  for (std::thread& client : clients) client.join();

  CHECK(failures == 0);
  const auto all = WebTestClient::bind_to_server(server).get("/students").exchange().expect_body_list<Student>();
  CHECK(all.size() == 80);
  for (const Student& student : all) CHECK(student.city == "/students/" + std::to_string(student.id));
}
