#pragma once

#include <sluice/web.hpp>

/// What every way of calling works on. runner/ways_inputs.py makes the same values.
namespace ways {

struct Note {
  std::string text;
};

struct Place {
  double latitude, longitude, price;
};

struct Account {
  std::int64_t id, owner_id, branch_id, created_at, updated_at, logins, failed_logins, credit_limit;
  std::string first_name, last_name, email, phone, street, city, postcode, country;
  bool active, verified, locked, subscribed;
  std::optional<std::string> nickname, referrer;
  double balance, interest_rate;
};

struct Category {
  int id;
  std::vector<std::string> tags;
  std::vector<Category> children;
};

struct Visit {
  int item;
  std::string search;
  std::string language;
  std::string session;
};

struct Survey {
  std::string name;
  std::vector<std::string> answer;
};

struct Reading {
  int sensor;
  std::string unit;
  double value;
};

inline Reading reading(int i) { return {i, "celsius", i + 0.5}; }

inline std::string page(std::size_t size) {
  std::string text(size, 'x');
  return text;
}

/// Stands for a call whose answer is at hand.
inline sluice::Mono<std::int64_t> look_up(int i) { return sluice::mono::just(std::int64_t{i} * 3); }

/// Calls `add(path, std::type_identity<T>())` for each shape of JSON.
template <class Add>
void for_each_shape(Add add) {
  add("/notes", std::type_identity<Note>());
  add("/places", std::type_identity<Place>());
  add("/accounts", std::type_identity<Account>());
  add("/categories", std::type_identity<Category>());
}

using Count = sluice::Query<"n", int>;
using Size = sluice::Query<"size", std::size_t>;

sluice::RouterFunction coroutine_routes();
/// Passes each request on to another of these servers, and decodes its answer.
sluice::RouterFunction calling_routes(const std::string& upstream, bool http2);
sluice::RouterFunction stored_routes(const std::string& url);

}  // namespace ways
