#include "connection.hpp"

#include <algorithm>
#include <charconv>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

namespace bench {
namespace {

constexpr std::uint64_t tick_period_ms = 1000;

/// Bytes that the socket would not take at once.
struct Backlog {
  uv_write_t request;
  std::vector<char> bytes;
};

template <class Owner, class Handle>
Owner& owner_of(Handle* handle) {
  return *static_cast<Owner*>(handle->data);
}

uv_buf_t as_buffer(std::span<char> bytes) { return uv_buf_init(bytes.data(), static_cast<unsigned>(bytes.size())); }

std::optional<int> positive_number_after(std::string_view prefix, std::string_view target) {
  if (!target.starts_with(prefix)) return std::nullopt;
  int number = 0;
  const char* const end = target.data() + target.size();
  if (std::from_chars(target.data() + prefix.size(), end, number).ptr != end || number < 1) return std::nullopt;
  return number;
}

}  // namespace

Shared::Shared(uv_loop_t* loop) {
  llhttp_settings_init(&parser_settings);
  parser_settings.on_url = [](llhttp_t* parser, const char* at, std::size_t size) {
    owner_of<Connection>(parser).target_.append(at, size);
    return 0;
  };
  parser_settings.on_message_complete = [](llhttp_t* parser) {
    return owner_of<Connection>(parser).respond() ? 0 : -1;
  };
  uv_idle_init(loop, &stream_turn);
  uv_timer_init(loop, &tick_timer);
  stream_turn.data = tick_timer.data = this;
}

void Connection::accept(uv_stream_t* listener, Shared& shared) {
  auto* const self = new Connection(shared);
  uv_tcp_init(listener->loop, &self->socket_);
  llhttp_init(&self->parser_, HTTP_REQUEST, &shared.parser_settings);
  self->socket_.data = self->parser_.data = self;
  if (uv_accept(listener, self->stream()) != 0) return self->close();
  uv_tcp_nodelay(&self->socket_, 1);
  uv_read_start(
      self->stream(),
      [](uv_handle_t* socket, std::size_t, uv_buf_t* buffer) {
        *buffer = as_buffer(owner_of<Connection>(socket).shared_.input);
      },
      [](uv_stream_t* socket, ssize_t size, const uv_buf_t* buffer) {
        if (size < 0) return owner_of<Connection>(socket).close();
        owner_of<Connection>(socket).read({buffer->base, static_cast<std::size_t>(size)});
      });
}

// The answers to all the requests of one read leave in one write.
void Connection::read(std::span<const char> bytes) {
  const bool understood = llhttp_execute(&parser_, bytes.data(), bytes.size()) == HPE_OK;
  flush();
  if (!understood) close();
}

// Refuses a request that is pipelined behind an event stream, which no scenario sends.
bool Connection::respond() {
  if (queue_ != nullptr || last_sent_ < last_wanted_) return false;
  Wire& wire = shared_.wire;
  const std::string_view target = parser_.method == HTTP_GET ? target_ : std::string_view();
  const std::string_view posted_to = parser_.method == HTTP_POST ? target_ : std::string_view();
  if (target == "/plaintext") {
    wire.text("Hello, World!");
  } else if (const auto id = positive_number_after("/students/", target)) {
    wire.student(*id);
  } else if (const auto count = positive_number_after("/stream?n=", target)) {
    wire.event_stream_head();
    last_sent_ = 0;
    last_wanted_ = *count;
    resume_stream();
  } else if (target == "/ticks") {
    wire.event_stream_head();
    start_ticks();
  } else if (target == "/subscribe") {
    wire.event_stream_head();
    join(shared_.subscribed);
  } else if (const auto events = positive_number_after("/publish?n=", posted_to)) {
    publish(*events);
  } else {
    wire.not_found();
  }
  target_.clear();
  if (wire.full()) flush();
  return uv_is_closing(reinterpret_cast<uv_handle_t*>(&socket_)) == 0;
}

void Connection::send(std::span<char> bytes) {
  if (bytes.empty()) return;
  // send() is a little cheaper than the write() in uv_try_write, and it is what Sluice uses.
  int descriptor = -1;
  uv_fileno(reinterpret_cast<uv_handle_t*>(&socket_), &descriptor);
  const bool is_behind = uv_stream_get_write_queue_size(stream()) > 0;
  const ssize_t written = is_behind ? 0 : ::send(descriptor, bytes.data(), bytes.size(), MSG_NOSIGNAL);
  if (written == std::ssize(bytes)) return;
  if (written < 0 && errno != EAGAIN) return close();

  auto* const backlog = new Backlog{.bytes = {bytes.begin() + std::max<ssize_t>(written, 0), bytes.end()}};
  backlog->request.data = backlog;
  const uv_buf_t buffer = as_buffer(backlog->bytes);
  const int error = uv_write(&backlog->request, stream(), &buffer, 1, [](uv_write_t* request, int status) {
    const std::unique_ptr<Backlog> sent(&owner_of<Backlog>(request));
    auto& self = owner_of<Connection>(request->handle);
    if (status < 0) return self.close();
    self.resume_stream();
  });
  if (error != 0) {
    delete backlog;
    close();
  }
}

void Connection::close() {
  auto* const handle = reinterpret_cast<uv_handle_t*>(&socket_);
  if (uv_is_closing(handle) != 0) return;
  leave_queue();
  last_wanted_ = 0;
  uv_close(handle, [](uv_handle_t* closed) { delete &owner_of<Connection>(closed); });
}

void Connection::join(Queue& queue) {
  queue_ = &queue;
  place_ = queue.insert(queue.end(), this);
}

void Connection::leave_queue() {
  if (queue_ != nullptr) queue_->erase(place_);
  queue_ = nullptr;
}

void Connection::resume_stream() {
  if (queue_ != nullptr || last_sent_ >= last_wanted_) return;
  join(shared_.streaming);
  uv_idle_start(&shared_.stream_turn, stream_all);
}

void Connection::stream_batch() {
  last_sent_ = shared_.wire.events(last_sent_ + 1, last_wanted_);
  const bool finished = last_sent_ == last_wanted_;
  if (finished) shared_.wire.event_stream_end();
  flush();
  if (finished || uv_stream_get_write_queue_size(stream()) != 0) leave_queue();
}

void Connection::stream_all(uv_idle_t* turn) {
  Queue& streaming = owner_of<Shared>(turn).streaming;
  for (auto next = streaming.begin(); next != streaming.end();) (*next++)->stream_batch();
  if (streaming.empty()) uv_idle_stop(turn);
}

void Connection::start_ticks() {
  last_sent_ = last_wanted_ = 0;
  due_ms_ = uv_now(socket_.loop) + tick_period_ms;
  if (shared_.ticking.empty()) uv_timer_start(&shared_.tick_timer, tick_due, tick_period_ms, 0);
  join(shared_.ticking);
}

// Each connection keeps its own phase, as an interval of its own would.
void Connection::tick_due(uv_timer_t* timer) {
  auto& shared = owner_of<Shared>(timer);
  const std::uint64_t now = uv_now(timer->loop);
  while (!shared.ticking.empty()) {
    Connection& first = *shared.ticking.front();
    if (first.due_ms_ > now) {
      uv_timer_start(timer, tick_due, first.due_ms_ - now, 0);
      return;
    }
    first.due_ms_ += tick_period_ms;
    shared.ticking.splice(shared.ticking.end(), shared.ticking, first.place_);
    ++first.last_sent_;
    shared.wire.events(first.last_sent_, first.last_sent_);
    first.flush();
  }
}

// Each batch is composed once, and every subscriber is sent the same bytes.
void Connection::publish(int count) {
  shared_.wire.text("published");
  flush();
  for (int last = 0; last < count;) {
    last = shared_.wire.numbered_events(last + 1, count);
    const std::span<char> batch = shared_.wire.take();
    Queue& subscribed = shared_.subscribed;
    for (auto next = subscribed.begin(); next != subscribed.end();) (*next++)->send(batch);
  }
}

}  // namespace bench
