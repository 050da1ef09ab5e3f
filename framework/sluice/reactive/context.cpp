#include <sluice/reactive/context.hpp>

#include <sluice/reactive/error.hpp>

namespace sluice {

Context Context::put_all(const Context& other) const {
  Context merged = *this;
  if (other.data_) {
    for (const detail::ContextEntry& added : other.data_->entries) merged = merged.with(added);
  }
  return merged;
}

Context Context::remove(std::string_view key) const {
  auto data = copy_data();
  std::erase_if(data->entries, [key](const detail::ContextEntry& held) { return held.key == key; });
  return Context(std::move(data));
}

Context Context::with_hooks(detail::ContextHooks hooks) const {
  auto data = copy_data();
  data->hooks = std::move(hooks);
  return Context(std::move(data));
}

Context Context::with(detail::ContextEntry added) const {
  auto data = copy_data();
  std::erase_if(data->entries, [&added](const detail::ContextEntry& held) { return held.key == added.key; });
  data->entries.push_back(std::move(added));
  return Context(std::move(data));
}

detail::Ref<detail::ContextData> Context::copy_data() const {
  auto copy = detail::make_ref<detail::ContextData>();
  if (data_) {
    copy->entries = data_->entries;
    copy->hooks = data_->hooks;
  }
  return copy;
}

const detail::ContextEntry* Context::entry(std::string_view key) const noexcept {
  if (!data_) return nullptr;
  for (const detail::ContextEntry& held : data_->entries) {
    if (held.key == key) return &held;
  }
  return nullptr;
}

const void* Context::value(std::string_view key, const std::type_info& type) const {
  const detail::ContextEntry* held = entry(key);
  if (held == nullptr) return nullptr;
  if (*held->type != type) {
    throw IllegalStateError("the Context holds another type under \"" + held->key + "\"; read it as it was put");
  }
  return held->value.get();
}

void Context::throw_missing(std::string_view key) {
  throw NoSuchElementError("the Context has no \"" + std::string(key) + "\"; context_write must come after its reader");
}

void detail::call_discard_hook(Item item) noexcept {
  const auto& hook = this_thread.context->hooks.on_discard;
  if (hook) call_or_drop_error([&] { hook(item); });
}

}  // namespace sluice
