#pragma once

#include <sluice/web/request_predicate.hpp>

namespace sluice::detail {

/// A set of methods has one of these for each.
constexpr unsigned method_bit(HttpMethod method) noexcept { return 1U << static_cast<unsigned>(method); }
inline constexpr unsigned every_method = method_bit(HttpMethod::other) * 2 - 1;

/// A RequestPredicate as it was written.
struct Predicate {
  enum class Kind { method, path, accept, content_type, header, query, custom, both, either, negation };

  Kind kind;
  /// A pattern, a media type, or the name of a header or query parameter.
  std::string text;
  std::optional<std::string> value;
  unsigned methods = 0;
  Function<bool(const ServerRequest&)> test;
  std::vector<std::shared_ptr<const Predicate>> operands;
};

/// What a condition makes of a request, from the furthest from a match to a match.
enum class Verdict { other, unsupported_type, unacceptable, pass };

/// A predicate at its place among nested routers, ready to be tested.
class Condition {
 public:
  /// Throws std::invalid_argument for a bad pattern.
  Condition(std::shared_ptr<const Predicate> predicate, const std::string& prefix);

  Verdict test(const ServerRequest& request) const;

  const Predicate& predicate() const noexcept { return *predicate_; }
  /// Adds the media types that `accept` or `content_type` names here, other than under a `!`.
  void list_types(Predicate::Kind kind, std::vector<std::string>& types) const;
  /// Equal for conditions that are written alike.
  std::string key() const;

 private:
  Verdict test_negation(const ServerRequest& request) const;

  std::shared_ptr<const Predicate> predicate_;
  PathPattern pattern_;
  std::vector<Condition> operands_;
};

/// The worst verdict of any of them.
Verdict test_all(const std::vector<Condition>& conditions, const ServerRequest& request);

/// One way to satisfy a predicate, with its method and path set apart for the route table to look up.
struct Alternative {
  unsigned methods = every_method;
  std::optional<std::string> path;
  std::vector<std::shared_ptr<const Predicate>> conditions;
};

std::vector<Alternative> alternatives(const std::shared_ptr<const Predicate>& predicate);

}  // namespace sluice::detail
