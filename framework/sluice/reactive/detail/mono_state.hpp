#pragma once

#include <sluice/reactive/detail/inner_source.hpp>
#include <sluice/reactive/detail/settling.hpp>
#include <sluice/reactive/operators/constant.hpp>
#include <sluice/reactive/operators/just.hpp>

#include <optional>

namespace sluice::detail {

/// What a Mono holds: a recipe, or without any allocation an error, a value or nothing.
/// A value is held inline only if copying it cannot allocate, so that copying a Mono is always cheap.
template <class T>
class MonoState {
 public:
  struct Settling : SettlingRecipe {
    using SettlingRecipe::SettlingRecipe;
    /// What it gives may point into this recipe, until it has run.
    virtual MonoState settled() const noexcept = 0;
    Source settled_source() const noexcept final { return settled().source(); }
  };

  MonoState() noexcept = default;
  template <std::derived_from<Settling> Steps>
  explicit MonoState(Ref<Steps> steps) noexcept : source_(std::move(steps)), settling_(true) {}
  explicit MonoState(Source source) noexcept : source_(std::move(source)) {}
  explicit MonoState(Error error) noexcept : error_(std::move(error)) {}

  MonoState(Site site, T&& value) {
    if constexpr (is_inline) {
      value_.emplace(std::move(value));
    } else {
      source_ = just_source(site, std::move(value));
    }
  }

  // Member by member: copying a small optional as one word, just after its parts were stored, stalls the processor.
  MonoState(const MonoState& other) noexcept
      : source_(other.source_), error_(other.error_), settling_(other.settling_) {
    if (other.value_) value_.emplace(*other.value_);
  }
  MonoState(MonoState&& other) noexcept
      : source_(std::move(other.source_)), error_(std::move(other.error_)), settling_(other.settling_) {
    if (other.value_) value_.emplace(std::move(*other.value_));
  }
  MonoState& operator=(const MonoState&) = default;
  MonoState& operator=(MonoState&&) noexcept = default;

  Source source() const& { return source_ ? source_ : MonoState(*this).source(); }

  Source source() && {
    if (source_) return std::move(source_);
    if (!error_.is_blank()) return error_source({"error"}, std::move(error_));
    if constexpr (is_inline) {
      if (value_) return just_source({"just"}, std::move(*value_));
    }
    return empty_source();
  }

  /// A value that the holder may take instead of subscribing, if it then drops this state.
  T* ready_value() noexcept {
    if constexpr (is_inline) {
      return value_ ? &*value_ : nullptr;
    } else {
      const auto item = source_ ? source_->sole_value() : std::nullopt;
      return item ? &item->template as<T>() : nullptr;
    }
  }

  /// Whether this is an inline value, or only steps after one.
  bool can_settle() const noexcept { return settling_ || value_; }

  /// A copy, with any such steps worked out as far as they can be without waiting. This state must outlive its run.
  MonoState settled() const noexcept { return settling_ ? static_cast<const Settling&>(*source_).settled() : *this; }

  /// Works them out in place, for a holder that is about to subscribe anyway.
  void settle() noexcept {
    if (!settling_ || records_trails()) return;
    MonoState outcome = settled();
    if (outcome.source_ && !outcome.source_->sole_value()) outcome = MonoState(keep_alive(outcome.source_, source_));
    *this = std::move(outcome);
  }

  const Error* ready_error() const noexcept { return error_.is_blank() ? nullptr : &error_; }
  bool is_ready_empty() const noexcept { return !source_ && error_.is_blank() && !value_; }

 private:
  static constexpr bool is_inline =
      std::is_nothrow_copy_constructible_v<T> && std::is_copy_assignable_v<T> && sizeof(T) <= 32;

  Source source_;
  Error error_{Error::Blank{}};
  std::optional<std::conditional_t<is_inline, T, NoValue>> value_;
  bool settling_ = false;
};

}  // namespace sluice::detail
