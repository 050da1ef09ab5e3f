#pragma once

#include <sluice/json/byte_buffer.hpp>
#include <sluice/reactive/detail/stage.hpp>

#include <optional>

namespace sluice::detail {

/// Passes a body's bytes from a connection to their one subscriber, and holds those that come before it wants them.
/// They are std::string_views that last only for the signal.
class ResponseInbox {
 public:
  class Supplier {
   public:
    /// It was full, and is empty again.
    virtual void on_drained() noexcept = 0;
    virtual void cancel() noexcept = 0;

   protected:
    ~Supplier() = default;
  };

  explicit ResponseInbox(Supplier& supplier) noexcept : supplier_(supplier) {}

  void put(std::string_view bytes) noexcept;
  /// Whether the supplier is to pause until `on_drained`.
  bool is_full() const noexcept { return held_.size() >= mark; }
  /// A failure follows the bytes before it.
  void end(std::optional<Error> failure) noexcept;

  /// The inbox must outlive the subscription.
  void subscribe(Receiver& down) noexcept;

 private:
  class Reader;

  static constexpr std::size_t mark = std::size_t{64} * 1024;

  Supplier& supplier_;
  ByteBuffer held_;
  std::optional<Error> failure_;
  Reader* reader_ = nullptr;
  bool ended_ = false;
  bool taken_ = false;
};

}  // namespace sluice::detail
