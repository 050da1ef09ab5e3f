#include <sluice/web/detail/predicate.hpp>

#include <sluice/http/media.hpp>
#include <sluice/web/detail/text_values.hpp>

#include <algorithm>

namespace sluice::detail {
namespace {

using PredicateKind = Predicate::Kind;

Verdict failure_of(PredicateKind kind) {
  if (kind == PredicateKind::accept) return Verdict::unacceptable;
  return kind == PredicateKind::content_type ? Verdict::unsupported_type : Verdict::other;
}

bool request_accepts(const ServerRequest& request, std::string_view type) {
  const std::string accept = request.headers().joined("accept");
  if (media::negotiate(accept, {&type, 1})) return true;
  if (!type.ends_with('*')) return false;
  for (std::string_view rest = accept; !rest.empty();) {
    const std::string_view range = http::take_item(rest, ',');
    const std::string_view named = media::essence(range);
    if (media::includes(type, named) && media::negotiate(range, {&named, 1})) return true;
  }
  return false;
}

bool request_has_value(const ServerRequest& request, TextValues::Place place, const Predicate& predicate) {
  TextValues values(request, place, predicate.text);
  while (const auto value = values.next()) {
    if (!predicate.value || *value == *predicate.value) return true;
  }
  return false;
}

bool is_looked_up(const Alternative& alternative) { return alternative.path || alternative.methods != every_method; }

Alternative join_alternatives(Alternative left, const Alternative& right) {
  left.methods &= right.methods;
  left.conditions.insert(left.conditions.end(), right.conditions.begin(), right.conditions.end());
  if (left.path && right.path) left.conditions.push_back(predicates::path(*right.path).node());
  if (!left.path) left.path = right.path;
  return left;
}

}  // namespace

Condition::Condition(std::shared_ptr<const Predicate> predicate, const std::string& prefix)
    : predicate_(std::move(predicate)) {
  if (predicate_->kind == PredicateKind::path) pattern_ = PathPattern(prefix + '/' + predicate_->text);
  for (const auto& operand : predicate_->operands) operands_.emplace_back(operand, prefix);
}

Verdict Condition::test(const ServerRequest& request) const {
  const Predicate& predicate = *predicate_;
  const auto verdict = [&](bool holds) { return holds ? Verdict::pass : failure_of(predicate.kind); };
  switch (predicate.kind) {
    case PredicateKind::method: return verdict((predicate.methods & method_bit(request.method())) != 0);
    case PredicateKind::path: return verdict(pattern_.matches(request.path()));
    case PredicateKind::accept: return verdict(request_accepts(request, predicate.text));
    case PredicateKind::content_type:
      return verdict(media::includes(predicate.text, request.header("content-type").value_or(media::octet_stream)));
    case PredicateKind::header: return verdict(request_has_value(request, TextValues::Place::header, predicate));
    case PredicateKind::query: return verdict(request_has_value(request, TextValues::Place::query, predicate));
    case PredicateKind::custom: return verdict(predicate.test(request));
    case PredicateKind::both: return test_all(operands_, request);
    case PredicateKind::negation: return test_negation(request);
    case PredicateKind::either: break;
  }
  const Verdict first = operands_[0].test(request);
  return first == Verdict::pass ? first : std::max(first, operands_[1].test(request));
}

Verdict Condition::test_negation(const ServerRequest& request) const {
  const Condition& operand = operands_.front();
  return operand.test(request) == Verdict::pass ? failure_of(operand.predicate().kind) : Verdict::pass;
}

void Condition::list_types(Predicate::Kind kind, std::vector<std::string>& types) const {
  if (predicate_->kind == kind) types.push_back(predicate_->text);
  if (predicate_->kind == PredicateKind::negation) return;
  for (const Condition& operand : operands_) operand.list_types(kind, types);
}

std::string Condition::key() const {
  const Predicate& predicate = *predicate_;
  std::string key = predicate.kind == PredicateKind::path ? pattern_.text() : predicate.text;
  if (failure_of(predicate.kind) != Verdict::other) key = media::essence(predicate.text);
  if (predicate.kind != PredicateKind::query && predicate.kind != PredicateKind::path) {
    for (char& c : key) c = http::to_lower(c);
  }
  if (predicate.kind == PredicateKind::custom) key = std::to_string(reinterpret_cast<std::uintptr_t>(&predicate));
  key = json::to_string(std::vector<std::optional<std::string>>{
      std::to_string(static_cast<int>(predicate.kind)), std::to_string(predicate.methods), key, predicate.value});
  for (const Condition& operand : operands_) key += operand.key();
  return key;
}

Verdict test_all(const std::vector<Condition>& conditions, const ServerRequest& request) {
  Verdict worst = Verdict::pass;
  for (auto condition = conditions.begin(); condition != conditions.end() && worst != Verdict::other; ++condition) {
    worst = std::min(worst, condition->test(request));
  }
  return worst;
}

std::vector<Alternative> alternatives(const std::shared_ptr<const Predicate>& predicate) {
  if (predicate->kind == PredicateKind::method) return {{.methods = predicate->methods}};
  if (predicate->kind == PredicateKind::path) return {{.path = predicate->text}};
  if (predicate->operands.size() != 2) return {{.conditions = {predicate}}};
  std::vector<Alternative> left = alternatives(predicate->operands[0]);
  const std::vector<Alternative> right = alternatives(predicate->operands[1]);
  if (predicate->kind == PredicateKind::either) {
    left.insert(left.end(), right.begin(), right.end());
    if (std::none_of(left.begin(), left.end(), is_looked_up)) return {{.conditions = {predicate}}};
    return left;
  }
  std::vector<Alternative> product;
  for (const Alternative& first : left) {
    for (const Alternative& second : right) product.push_back(join_alternatives(first, second));
  }
  return product;
}

}  // namespace sluice::detail
