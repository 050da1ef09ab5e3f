#pragma once

#include <string>

// Members are named as they are in the JSON.
namespace gateway {

struct Order {
  long id;
  long customerId;
};

struct Customer {
  long id;
  std::string name;
};

struct OrderSummary {
  long id;
  std::string customerName;
};

struct Student {
  int id;
  std::string name;
  std::string city;
};

}  // namespace gateway
