#include <doctest/doctest.h>

#include <sluice/web/detail/settings/loader.hpp>
#include <sluice/web/load_settings.hpp>
#include <sluice/web/server.hpp>
#include <support/scratch_folder.hpp>

#include <map>
#include <set>

using namespace sluice;
using namespace std::chrono_literals;

namespace settings_test {

enum class Mode { live, read_only };

struct Database {
  std::string url = "sqlite:shop.db";
  int pool = 4;
  std::chrono::seconds timeout = 5s;

  static void rules(Rules<Database>& check) { check(&Database::pool).range(1, 64); }
};

struct Upstream {
  std::string host;
  int weight = 1;

  static void rules(Rules<Upstream>& check) { check(&Upstream::host).not_blank(); }
};

struct Email {
  std::string address;
};

struct Shop {
  std::string greeting = "Hello";
  bool verbose = false;
  double discount = 0;
  Mode mode = Mode::live;
  std::optional<int> seats = 10;
  std::vector<std::string> origins = {"a"};
  std::set<int> shards;
  std::filesystem::path uploadFolder;
  Email owner;
  Database database;
  std::optional<Database> replica;
  std::vector<Upstream> upstreams;
  std::map<std::string, int> quotas;

  static constexpr SettingHelp help[] = {{"greeting", "What / answers"}};
};

}  // namespace settings_test

template <>
struct sluice::json::Mapping<settings_test::Email> {
  static settings_test::Email from_json(std::string_view text) {
    if (!text.contains('@')) throw std::invalid_argument("expected an e-mail address");
    return {std::string(text)};
  }
};

namespace settings_test {

struct Inputs {
  std::string yaml;
  std::vector<std::string> variables;
  std::vector<std::string> flags;
};

struct Loaded {
  explicit Loaded(Inputs inputs) {
    const support::ScratchFolder folder;
    inputs.flags.insert(inputs.flags.begin(), "shop");
    folder.write("s.yaml", inputs.yaml);
    inputs.variables.push_back("SLUICE_CONFIG=" + folder / "s.yaml");
    report = detail::fill_settings({detail::settings_target(server), detail::settings_target(shop)},
                                   {inputs.flags, inputs.variables});
    for (const std::string& error : report.errors) {
      errors.append(errors.empty() ? "" : "\n")
          .append(error, error.starts_with(folder / "") ? (folder / "").size() : 0);
    }
  }

  ServerSettings server;
  Shop shop;
  detail::SettingsReport report;
  std::string errors;
};

/// As Windows PowerShell saves it.
std::string utf16(std::string_view ascii) {
  std::string wide = "\xff\xfe";
  for (const char c : ascii) wide.append({c, '\0'});
  return wide;
}

TEST_CASE("flags override variables, which override the file, which overrides defaults") {
  const Loaded loaded({"port: 1\nthreads: 1\ndatabase:\n  pool: 1\nlog:\n  level: debug\n",
                       {"SLUICE_PORT=2", "SLUICE_THREADS=2", "SLUICE_DATABASE_URL=x", "SLUICE_HOST=", "PORT=9"},
                       {"--port", "4", "--port=3", "--log.format=json"}});
  CHECK(loaded.errors == "");
  CHECK(loaded.report.warnings.empty());
  CHECK(loaded.server.port == 3);
  CHECK(loaded.server.threads == 2);
  CHECK(loaded.server.host == "127.0.0.1");
  CHECK(loaded.server.log.level == logging::Level::debug);
  CHECK(loaded.server.log.format == LogFormat::json);
  CHECK(loaded.shop.database.pool == 1);
  CHECK(loaded.shop.database.url == "x");
  CHECK(loaded.shop.database.timeout == 5s);
  CHECK(loaded.shop.origins == std::vector<std::string>{"a"});
  CHECK_FALSE(loaded.shop.replica);
}

TEST_CASE("each source can give every kind of setting") {
  const Inputs sources[] = {
      {.yaml = "greeting: ' Hi '\nverbose: yes\ndiscount: 0.25\nmode: READ_ONLY\nseats: 3\norigins: [x, y]\n"
               "shards:\n  - 2\n  - 1\nupload_folder: /up\nowner: a@b\nreplica:\n  timeout: 2m\n"
               "upstreams:\n  - host: one\n  - {host: two, weight: 2}\nquotas: {Ada: 1, ada: 2}\n"},
      {.variables = {"SLUICE_GREETING= Hi \r", "SLUICE_VERBOSE=TRUE\r", "SLUICE_DISCOUNT=.25", "SLUICE_MODE=read_only",
                     "SLUICE_SEATS= 3\n", "SLUICE_ORIGINS=[\"x\", \"y\"]", "SLUICE_SHARDS=2, 1,",
                     "SLUICE_UPLOAD_FOLDER=/up", "SLUICE_OWNER=a@b", "SLUICE_REPLICA_TIMEOUT=120s",
                     "SLUICE_UPSTREAMS=[{host: one}, {host: two, weight: 2}]", "SLUICE_QUOTAS={Ada: 1, ada: 2}"}},
      {.flags = {"--greeting", " Hi ", "--verbose", "--discount=0.25", "--mode=Read_Only", "--seats=3", "--origins=x",
                 "--origins=y", "--shards=1,2", "--upload-folder=/up", "--owner=a@b", "--replica.timeout=2min",
                 "--upstreams=[{host: one}, {host: two, weight: 2}]", "--quotas=Ada: 1", "--quotas=ada: 2"}}};
  for (const Inputs& inputs : sources) {
    const Loaded loaded(inputs);
    const Shop& shop = loaded.shop;
    REQUIRE(loaded.errors == "");
    CHECK(shop.greeting == " Hi ");
    CHECK(shop.verbose);
    CHECK(shop.discount == 0.25);
    CHECK(shop.mode == Mode::read_only);
    CHECK(shop.seats == 3);
    CHECK(shop.origins == std::vector<std::string>{"x", "y"});
    CHECK(shop.shards == std::set{1, 2});
    CHECK(shop.uploadFolder == "/up");
    CHECK(shop.owner.address == "a@b");
    CHECK(shop.replica.value().timeout == 2min);
    CHECK(shop.replica.value().pool == 4);
    REQUIRE(shop.upstreams.size() == 2);
    CHECK((shop.upstreams[0].host == "one" && shop.upstreams[0].weight == 1 && shop.upstreams[1].weight == 2));
    CHECK(shop.quotas == std::map<std::string, int>{{"Ada", 1}, {"ada", 2}});
  }
}

TEST_CASE("a later source can take a value away") {
  const Loaded loaded(
      {"seats:\nverbose: on\norigins: [x]\ndatabase:\n", {}, {"--greeting=", "--verbose=false", "--origins="}});
  CHECK(loaded.errors == "");
  CHECK_FALSE(loaded.shop.seats);
  CHECK_FALSE(loaded.shop.verbose);
  CHECK(loaded.shop.greeting == "");
  CHECK(loaded.shop.origins.empty());
}

TEST_CASE("the way a name is spelt or a file is saved makes no difference") {
  const Inputs spellings[] = {{"limits:\n  max_body: 1KiB"},
                              {"limits.max-body: 1024\n"},
                              {"# note\rlimits:\r  max_body: 1KiB\r"},
                              {"Limits:\n  heartbeat: 1s\nlimits:\n  maxBody: '1 kib'\n"},
                              {"\xef\xbb\xbf---\r\n# note\r\n\r\nlimits:\r\n  max_body: 1KiB  \r\n---\r\n"},
                              {utf16("limits:\r\n  max_body: 1KiB\r\n")},
                              {R"({"limits": {"max_body": 1024}})"},
                              {.flags = {"--limits.max_body", "1Ki"}},
                              {.flags = {"--Limits.maxBody=1024B"}}};
  for (const Inputs& inputs : spellings) {
    const Loaded loaded(inputs);
    CHECK(loaded.errors == "");
    CHECK(loaded.server.limits.max_body == 1024);
  }
}

TEST_CASE("sizes and durations are read with their units") {
  const std::pair<const char*, std::int64_t> sizes[] = {
      {"16MiB", 16 << 20}, {"1.5 GiB", 3 << 29}, {"2MB", 2'000'000}, {"1kb", 1000}, {"0B", 0}, {"2TiB", 2LL << 40}};
  for (const auto& [text, bytes] : sizes) {
    CHECK(detail::parse_size(text) == bytes);
    CHECK(detail::parse_size(detail::format_size(bytes)) == bytes);
  }
  for (const char* text : {"", "MiB", "16M", "-1KiB", "1,5MB", "1MiB2", "1.2.3B", "9999999TiB"}) {
    CHECK_MESSAGE(!detail::parse_size(text), text);
  }
  const std::pair<const char*, Duration> durations[] = {{"30s", 30s},    {"0.3S", 300ms},     {"1h 30m", 90min},
                                                        {"2 days", 48h}, {"250ms", 250ms},    {"0", 0s},
                                                        {"7us", 7us},    {"Forever", forever}};
  for (const auto& [text, duration] : durations) {
    CHECK(detail::parse_duration(text) == duration);
    CHECK(detail::parse_duration(detail::format_duration(duration)) == duration);
  }
  for (const char* text : {"", "30", "s", "-1s", "1,5s", "1m30", "1:30", "1 month", "999999d"}) {
    CHECK_MESSAGE(!detail::parse_duration(text), text);
  }
}

TEST_CASE("a wrong value or an unknown name is reported with its source") {
  const std::pair<Inputs, const char*> cases[] = {
      {{"\nport: http"}, "s.yaml:2: port: expected a whole number from 0 to 65535, but got \"http\""},
      {{.variables = {"SLUICE_PORT=70000"}}, "SLUICE_PORT: expected a whole number from 0 to 65535, but got \"70000\""},
      {{.flags = {"--log.level=loud"}}, "--log.level: expected one of debug, info, warning, error, but got \"loud\""},
      {{.flags = {"--drain-delay=5"}},
       "--drain-delay: expected a duration with its unit, such as 250ms, 30s or 1h30m, but got \"5\""},
      {{.flags = {"--database.timeout=1500ms"}}, "--database.timeout: expected a multiple of 1s, but got \"1500ms\""},
      {{.flags = {"--limits.max-body=-1"}},
       "--limits.max-body: expected a whole number from 0 up, or a size such as 16MiB, but got \"-1\""},
      {{"owner: nobody"}, "s.yaml:1: owner: expected an e-mail address"},
      {{"limits:\n  max_bdoy: 1"}, "s.yaml:2: limits.max_bdoy: unknown setting; did you mean limits.max_body?"},
      {{"max_body: 1"}, "s.yaml:1: max_body: unknown setting; did you mean limits.max_body?"},
      {{"colour: red\nprot: 1"},
       "s.yaml:1: colour: unknown setting\ns.yaml:2: prot: unknown setting; did you mean port?"},
      {{"upstreams:\n- host: a\n- wieght: 1"}, "s.yaml:3: upstreams[1].wieght: unknown setting; did you mean weight?"},
      {{.flags = {"--prot", "1"}}, "--prot: unknown flag; did you mean --port?"},
      {{.flags = {"--max-body=1"}}, "--max-body: unknown flag; did you mean --limits.max-body?"},
      {{.flags = {"--verbose", "false"}}, "unexpected argument \"false\"; write --name=value"},
      {{.flags = {"postgres://ada:secret@host"}}, "unexpected argument \"postgres...\"; write --name=value"},
      {{.flags = {"--host postgres://ada:secret@host"}}, "--host: write --host=value"},
      {{"port: 1\nhost: a\nPort: 2"}, "s.yaml:3: Port: already set on line 1"},
      {{"port:"}, "s.yaml:1: port: expected a value, but got nothing"},
      {{"port: [1]"}, "s.yaml:1: port: expected a value, but got a list"},
      {{"limits: 1"}, "s.yaml:1: limits: expected `name: value`, but got \"1\""},
      {{"port=1"}, "s.yaml:1: expected `name: value`, but got \"port=1\""},
      {{"origins: {a: b}"}, "s.yaml:1: origins: expected a list, but got names with values"},
      {{"port: 1\n---\nport: 2"}, "s.yaml:3: a second document begins here; use only one"},
      {{"greeting: caf\xe9"}, "s.yaml:1: this is not UTF-8; save the file as UTF-8"},
      {{"origins: &self [*self]"}, "s.yaml:1: a value cannot contain itself"},
      {{"origins: " + std::string(100, '[') + std::string(100, ']')},
       "s.yaml:1: the settings are too large or too deeply nested"},
      {{"[&a [x,x,x,x,x,x,x,x], &b [*a,*a,*a,*a,*a,*a,*a,*a], &c [*b,*b,*b,*b,*b,*b,*b,*b], &d "
        "[*c,*c,*c,*c,*c,*c,*c,*c], "
        "&e [*d,*d,*d,*d,*d,*d,*d,*d], [*e,*e,*e,*e,*e,*e,*e,*e]]"},
       "s.yaml:1: the settings are too large or too deeply nested"},
      {{"{\"port\": 1},\n"}, "s.yaml:1: not valid YAML: a comma outside brackets; write a list as [a, b]"},
      {{.flags = {"--upstreams={host: a}, {host: b}"}},
       "--upstreams: not valid YAML: a comma outside brackets; write a list as [a, b]"},
      {{"host: a\ngreeting: \"Hi\nport: 1\n"}, "s.yaml:2: not valid YAML: a quote is never closed"},
      {{"greeting: 'Hi\r\nport: 1\r\n  "}, "s.yaml:1: not valid YAML: a quote is never closed"},
      {{utf16("greeting: 'Hi\r\nport: 1\r\n")}, "s.yaml:1: not valid YAML: a quote is never closed"},
      {{"greeting: !secret hi"}, "s.yaml:1: tags are not supported; quote a value that starts with !"},
      {{"greeting: !hi\nport: 1"}, "s.yaml:1: tags are not supported; quote a value that starts with !"},
      {{"database: &main {pool: 2}\nreplica:\n  <<: *main"},
       "s.yaml:3: merging with << is not supported; write each setting out"},
      {{"origins:\n  -a\n  -b"}, "s.yaml:1: origins: start each item of the list with a dash and a space"},
      {{"log:\n\xc2\xa0 level: info"}, "s.yaml:2: this line is indented with no-break spaces; use plain ones"},
      {{.flags = {"--tls.cert=a.pem"}}, "--tls.cert: unknown flag; did you mean --tls.certificate?"},
      {{.flags = {"--verbose", "--port"}}, "--port: needs a value"},
      {{std::string(2 << 20, '#')}, "s.yaml: a settings file may be at most 1 MiB"},
      {{.flags = {"--config=/no/such.yaml"}}, "/no/such.yaml: cannot be read: No such file or directory"},
      {{.flags = {"--config=/"}}, "/: cannot be read: Is a directory"},
      {{"limits:\n  heartbeat: 0"}, "s.yaml:2: limits.heartbeat: must be more than zero; use forever to turn it off"},
      {{"database:\n  pool: 0"}, "s.yaml:2: database.pool: must be at least 1"},
      {{"upstreams:\n- host: a\n- host: ''"}, "s.yaml:3: upstreams[1].host: must not be blank"},
      {{"upstreams:\n- weight: 2"}, "upstreams[0].host: must not be blank"},
      {{"threads: 1", {"SLUICE_THREADS=5000"}}, "SLUICE_THREADS: threads: must be at most 1024"},
  };
  for (const auto& [inputs, expected] : cases) CHECK(Loaded(inputs).errors == expected);
  CHECK(Loaded({"host: a\nport: b: c\n"}).errors.starts_with("s.yaml:2: not valid YAML: "));
  CHECK(Loaded({"log:\n\tlevel: info\n"}).errors.ends_with("indent with spaces, not tabs"));
  CHECK(Loaded({"port:\xc2\xa0 1\nhost: a\n"}).errors.ends_with("there is a no-break space after a colon"));
  CHECK(Loaded({"```yaml\nport: 1\n```\n"}).errors.ends_with("remove the ``` lines around it"));
  CHECK(Loaded({"// the shop\nport: 1\n"}).errors.ends_with("a comment starts with #, not //"));
  CHECK(Loaded({"host: ::\n"}).errors.ends_with("put :: in quotes"));
  CHECK(Loaded({"origins: [*]\n"}).errors.ends_with("quote a value that starts with *"));
  CHECK(Loaded({"origins: *.shop.example\n"}).errors.ends_with("quote a value that starts with *"));
  CHECK_FALSE(Loaded({"origins: *secret\n"}).errors.contains("secret"));
}

TEST_CASE("a file may use aliases, blocks of text and YAML's own tags") {
  const Loaded loaded({"database: &main {pool: !!int 2}\nreplica: *main\ngreeting: |\n  Hi\n  # there\n"});
  CHECK(loaded.errors == "");
  CHECK(loaded.shop.replica.value().pool == 2);
  CHECK(loaded.shop.greeting == "Hi\n# there\n");
}

TEST_CASE("an unknown variable is only a warning") {
  const Loaded loaded({.variables = {"SLUICE_PROT=1", "SLUICE_SERVICE_HOST=a"}});
  CHECK(loaded.errors == "");
  CHECK(loaded.report.warnings ==
        std::vector<std::string>{"SLUICE_PROT: unknown variable, ignored; did you mean SLUICE_PORT?",
                                 "SLUICE_SERVICE_HOST: unknown variable, ignored"});
}

TEST_CASE("help lists each setting with its default, and nothing from the environment") {
  const Loaded loaded({.variables = {"SLUICE_DATABASE_URL=secret"}, .flags = {"--help"}});
  for (const char* part : {"--config PATH", "--limits.max-body SIZE", "[16MiB]", "--log.format text|json", "[75s]",
                           "What / answers [Hello]", "--database.url TEXT", "[sqlite:shop.db]"}) {
    CHECK_MESSAGE(loaded.report.help.contains(part), part);
  }
  CHECK(!loaded.report.help.contains("secret"));
}

struct Clashing {
  int port;
};

TEST_CASE("an app's setting cannot take the name of one of the server's") {
  ServerSettings server;
  Clashing app{};
  CHECK_THROWS_WITH(detail::fill_settings({detail::settings_target(server), detail::settings_target(app)}, {}),
                    "two settings are called port; rename the app's own");
}

TEST_CASE("an embedded server refuses settings that it cannot run with") {
  CHECK_THROWS_WITH((void)Server::start(route(), {.port = 0, .limits = {.max_connections = 0}}),
                    "limits.max_connections: must be at least 1");
}

}  // namespace settings_test
