#include <sluice/reactive/operators/group_by.hpp>

#include <sluice/reactive/detail/splitter.hpp>

#include <unordered_map>

namespace sluice::detail {
namespace {

class GroupSplitter final : public Splitter {
 public:
  GroupSplitter(Site site, Grouping grouping, Demand prefetch) noexcept
      : Splitter(site, prefetch, unbounded), grouping_(std::move(grouping)) {}

 private:
  struct Key {
    Item item;
    std::size_t hash;
    bool (*equal)(Item, Item);

    bool operator==(const Key& other) const {
      return item.address() == other.item.address() || (hash == other.hash && equal(item, other.item));
    }
  };

  struct KeyHash {
    std::size_t operator()(const Key& key) const noexcept { return key.hash; }
  };

  struct Group final : Part {
    Group(Splitter& splitter, const Key& moved)
        : Part(splitter), held_key(moved.item), key{held_key.item(), moved.hash, moved.equal} {}

    HeldItem held_key;
    const Key key;
  };

  void route(Item element) override {
    HeldItem held_key;
    HeldItem mapped;
    grouping_.key_of(element, held_key);
    if (grouping_.value_of) grouping_.value_of(element, mapped);
    const Item value = mapped ? mapped.item() : element;
    const Key key{held_key.item(), grouping_.hash(held_key.item()), grouping_.equal};

    if (const auto found = groups_.find(key); found != groups_.end()) {
      const auto group = Ref<Group>::share(found->second);
      const EmitResult result = feed(*group, value);
      if (result == EmitResult::ok) return;
      if (result != EmitResult::fail_cancelled) return discard(value);
      // It was cancelled on another worker, and the news is still on its way.
      on_part_cancelled(*group);
    }
    if (!wants_parts()) return discard(value);

    const auto group = make_ref<Group>(*this, key);
    HeldItem flux;
    grouping_.wrap(group->key.item, open(*group), flux);
    groups_.emplace(group->key, group.get());
    feed(*group, value);
    announce(flux.take().item());
    emit_announced();
  }

  void on_part_cancelled(Part& part) noexcept override {
    groups_.erase(static_cast<Group&>(part).key);
    close(part);
  }

  void on_stop() noexcept override { groups_.clear(); }

  const Grouping grouping_;
  /// The open groups.
  std::unordered_map<Key, Group*, KeyHash> groups_;
};

}  // namespace

Source group_by(Site site, Source source, Grouping grouping, Demand prefetch) {
  if (prefetch <= 0) throw std::invalid_argument(describe(site) + ": prefetch must be at least 1");
  return make_splitter<GroupSplitter>(site, std::move(source), std::move(grouping), prefetch);
}

}  // namespace sluice::detail
