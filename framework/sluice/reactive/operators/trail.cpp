#include <sluice/reactive/operators/trail.hpp>

#include <sluice/reactive/detail/stage.hpp>
#include <sluice/reactive/hooks.hpp>
#include <sluice/reactive/operators/context_write.hpp>

namespace sluice {
namespace detail {
namespace {

class TrailStage final : public Operator {
 public:
  TrailStage(Receiver& down, const Site& site, const std::string* name = nullptr) noexcept
      : Operator(down), site_(site), name_(name) {}

  void on_error(Error error) noexcept override {
    fail(error.after_passing(name_ != nullptr ? describe({name_->c_str(), site_.where}) : describe(site_)));
  }

 private:
  const Site& site_;
  const std::string* name_;
};

/// Not made by `make_source`, whose steps add themselves to the trail without a name.
class CheckpointRecipe final : public Recipe {
 public:
  CheckpointRecipe(Site site, Source source, std::string name) noexcept
      : Recipe(site, source->placement()), source_(std::move(source)), name_(std::move(name)) {}

  void subscribe(Receiver& down) const noexcept override { source_->subscribe(*new TrailStage(down, site(), &name_)); }

 private:
  Source source_;
  std::string name_;
};

}  // namespace

constinit std::atomic<bool> operator_debug = false;

Receiver& add_to_trail(const Site& site, Receiver& down) noexcept {
  return site.name == nullptr || site.where.line() == 0 ? down : *new TrailStage(down, site);
}

Error raised_at(const Site& site, Error error) {
  if (records_trails()) return error.after_passing(describe(site));
  return error;
}

Source checkpoint(Site site, Source source, std::string name) {
  name = name.empty() ? site.name : site.name + (" \"" + name + '"');
  return make_ref<CheckpointRecipe>(site, leave_trail(std::move(source)), std::move(name));
}

}  // namespace detail

void hooks::on_operator_debug() noexcept { detail::operator_debug = true; }

void hooks::reset_on_operator_debug() noexcept { detail::operator_debug = false; }

}  // namespace sluice
