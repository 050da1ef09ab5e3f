#pragma once

#include <sluice/data/postgres/exchange.hpp>
#include <sluice/reactive/detail/draining.hpp>

namespace sluice::data::postgres {

/// Base of the stages that run a request on a loop. It gathers the replies, and emits what the request expects: a
/// count, or rows as `Rows`. They wait for the request's end unless `offer_rows` is called.
class Answer : public Draining<Stage> {
 public:
  Answer(Receiver& down, Ref<const Request> request) noexcept : Draining(down), request_(std::move(request)) {}

  const Ref<const Request>& asked() const noexcept { return request_; }

  void gather(const Reply& reply);
  /// An error takes the place of what has not been offered.
  void finish(std::optional<Error> error = std::nullopt) noexcept;

 protected:
  /// What has been gathered may go as soon as it is asked for, as may any later rows.
  void offer_rows() noexcept;
  /// There is demand, and nothing is left to meet it.
  virtual void on_hungry() noexcept {}

  Rows rows_;

 private:
  void pump() noexcept override;

  const Ref<const Request> request_;
  const Context context_ = Context::current();
  std::int64_t count_ = 0;
  std::int64_t count_of_command_ = 0;
  int rows_of_command_ = 0;
  std::optional<Error> error_;
  bool is_offering_ = false;
  bool is_finished_ = false;
};

/// The receiver for an Answer whose signals are meant for `down`, which is sent one Row at a time.
Receiver& answered_to(Receiver& down, Expect expect) noexcept;

}  // namespace sluice::data::postgres
