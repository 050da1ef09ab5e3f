// Each case must stop at its static_assert.
#include <string_view>

#include <sluice/json.hpp>

namespace json = sluice::json;

struct Point {
  int x;
  int y;
};

#if defined(JSON_UNWRITABLE)
struct Holder {
  Point* point;
};
const auto text = json::to_string(Holder{});
#elif defined(JSON_UNREADABLE)
struct Borrower {
  std::string_view name;
};
const auto result = json::parse<Borrower>("{}");
#elif defined(JSON_CLASHING_NAMES)
template <>
struct json::Mapping<Point> {
  static constexpr auto members = json::members(json::member(&Point::x).named("y"));
};
const auto text = json::to_string(Point{});
#elif defined(JSON_OMITTED_NON_OPTIONAL)
template <>
struct json::Mapping<Point> {
  static constexpr auto members = json::members(json::member(&Point::x).omit_if_null());
};
const auto text = json::to_string(Point{});
#endif
