#include <sluice/web/validation.hpp>

#include <sluice/reactive/detail/stage.hpp>

namespace sluice::detail {
namespace {

class ElementCheckStage final : public Operator {
 public:
  ElementCheckStage(Receiver& down, void (*check)(Item, FieldErrors&), bool numbered) noexcept
      : Operator(down), check_(check), numbered_(numbered) {}

  void on_next(Item item) noexcept override {
    FieldErrors errors;
    if (!attempt([&] { check_(item, errors); })) return;
    if (numbered_) errors.in_element(0, index_++);
    if (errors.empty()) return emit(item);
    discard(item);
    cancel_and_fail(errors.take_error());
  }

 private:
  void (*check_)(Item, FieldErrors&);
  const bool numbered_;
  std::size_t index_ = 0;
};

}  // namespace

void check_rules(const RuleList& rules, const json::Field* fields, const void* object, const FieldErrors* unread,
                 FieldErrors& errors) {
  const Rule* broken = nullptr;
  for (const Rule& rule : rules) {
    // A later rule may count on an earlier one, as on a length before it looks at a character.
    if (broken != nullptr && broken->field == rule.field) continue;
    const std::string_view name = fields[rule.field].name;
    if ((unread != nullptr && unread->mentions(name)) || rule.holds(object)) continue;
    errors.add(name, rule.message);
    broken = &rule;
  }
}

Source check_elements(Source source, void (*check)(Item, FieldErrors&), bool numbered) {
  return make_operator<ElementCheckStage>({"validate"}, std::move(source), check, numbered);
}

}  // namespace sluice::detail
