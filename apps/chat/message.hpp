#pragma once

#include <sluice/web/rules.hpp>

#include <string>

namespace chat {

struct Message {
  std::string user;
  std::string text;

  static void rules(sluice::Rules<Message>& check) {
    check(&Message::user).not_blank().length(1, 80);
    check(&Message::text).not_blank().length(1, 10'000);
  }
};

}  // namespace chat
