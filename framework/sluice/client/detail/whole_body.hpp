#pragma once

#include <sluice/client/detail/received_response.hpp>

namespace sluice::detail {

/// Collects a body's chunks, within the limit, and emits one value unless there were none.
class WholeBodyStage : public Operator {
 public:
  WholeBodyStage(Receiver& down, const ReceivedResponse* response) noexcept : Operator(down), response_(*response) {}

  void request(Demand count) noexcept final;
  void on_next(Item item) noexcept final;
  void on_error(Error error) noexcept final;
  void on_complete() noexcept final;

 protected:
  /// It may throw.
  virtual void emit_value(std::string& bytes, json::ReadOptions options) = 0;

 private:
  void refuse_as_too_large() noexcept;

  const ReceivedResponse& response_;
  std::string bytes_;
};

template <class T>
class TypedBodyStage final : public WholeBodyStage {
 public:
  using WholeBodyStage::WholeBodyStage;

 private:
  void emit_value(std::string& bytes, json::ReadOptions options) override {
    if constexpr (std::is_same_v<T, std::string> || std::is_same_v<T, DataBuffer>) {
      T value{std::move(bytes)};
      emit(Item::of(value));
    } else {
      json::Result<T> parsed = json::parse<T>(bytes, options);
      emit(Item::of(parsed.value()));
    }
  }
};

}  // namespace sluice::detail
