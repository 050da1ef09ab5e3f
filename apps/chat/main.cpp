#include <chat/routes.hpp>

int main(int argc, char** argv) {
  const sluice::Hub<chat::Message> messages({.name = "chat"});
  return sluice::serve(argc, argv, chat::routes(messages));
}
