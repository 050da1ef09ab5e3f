#pragma once

#include <sluice/http/body/multipart_parser.hpp>
#include <sluice/http/body/reservation.hpp>
#include <sluice/reactive/detail/stage.hpp>
#include <sluice/reactive/detail/timer.hpp>
#include <sluice/web/detail/request_state.hpp>

namespace sluice::detail {

/// Where a part's content passes from the body's reader to its subscriber, either of which may come or go first.
struct PartState final : Counted {
  class Content;

  PartState(http::PartHead part_head, Ref<RequestState> owner, Job& reader_job) noexcept;

  const http::PartHead head;
  const Ref<RequestState> request;

  // The rest is touched only on the request's loop.

  /// Emits the content as std::string_views.
  void subscribe(Receiver& down) noexcept;
  /// Nobody wants the rest of the content.
  void give_up() noexcept;

  /// Returns false if there is no memory to spare for it.
  bool add(std::string_view bytes);
  /// After this the part has no reader.
  void end(std::optional<Error> error = std::nullopt) noexcept;

  bool is_unwanted() const noexcept { return unwanted_; }
  bool is_being_read() const noexcept { return subscriber_ != nullptr; }
  /// Bytes that have arrived and not been emitted.
  std::size_t waiting() const noexcept { return waiting_.size(); }

 private:
  void wake_reader() noexcept;

  /// Null once the part has ended.
  Job* reader_job_;
  Content* subscriber_ = nullptr;
  std::string waiting_;
  http::Reservation reservation_;
  std::optional<Error> error_;
  bool subscribed_ = false;
  bool unwanted_ = false;
};

/// The Parts of a multipart body, or 415.
Source read_parts(Site site, Ref<RequestState> request);

}  // namespace sluice::detail
