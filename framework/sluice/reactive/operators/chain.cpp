#include <sluice/reactive/operators/chain.hpp>

#include <sluice/reactive/operators/defer.hpp>

#include <algorithm>

namespace sluice::detail {
namespace {

class ChainRecipe final : public Recipe {
 public:
  using Join = Source (*)(Site, Sources);

  ChainRecipe(Site site, WorkerPool* placement, Source first, Source last, Join join)
      : Recipe(site, placement),
        first_(std::move(first)),
        last_(std::move(last)),
        join_(join),
        joined_(defer_source({}, [this] { return join_(this->site(), sources()); }, placement)) {}

  ~ChainRecipe() override {
    for (const ChainRecipe* link = earlier(); link != nullptr && link->has_one_owner(); link = earlier()) {
      first_ = std::move(link->first_);
    }
  }

  void subscribe(Receiver& down) const noexcept override { joined_->subscribe(down); }

 private:
  const ChainRecipe* earlier() const noexcept {
    const auto* link = dynamic_cast<const ChainRecipe*>(first_.get());
    return link != nullptr && link->join_ == join_ ? link : nullptr;
  }

  Sources sources() const {
    Sources all{last_};
    const ChainRecipe* link = this;
    for (; link->earlier() != nullptr; link = link->earlier()) all.push_back(link->earlier()->last_);
    all.push_back(link->first_);
    std::reverse(all.begin(), all.end());
    return all;
  }

  /// Taken from a link that is about to be destroyed, so that a long chain is freed in a loop.
  mutable Source first_;
  const Source last_;
  const Join join_;
  const Source joined_;
};

}  // namespace

Source chain(Site site, Source first, Source last, Source (*join)(Site, Sources)) {
  WorkerPool* placement = join(site, {first, last})->placement();
  return make_ref<ChainRecipe>(site, placement, std::move(first), std::move(last), join);
}

}  // namespace sluice::detail
