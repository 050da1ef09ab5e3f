#include <chat/routes.hpp>

struct ChatSettings {
  std::string redis;

  static constexpr sluice::SettingHelp help[] = {
      {"redis", "A Redis that replicas share messages through, as in redis://localhost:6379"}};
};

int main(int argc, char** argv) {
  return sluice::serve(argc, argv, [](const ChatSettings& settings) {
    return chat::routes(sluice::Hub<chat::Message>({.url = settings.redis, .name = "chat"}));
  });
}
