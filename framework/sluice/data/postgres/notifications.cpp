#include <sluice/data/postgres/notifications.hpp>

#include <sluice/data/detail/codec.hpp>
#include <sluice/data/errors.hpp>
#include <sluice/data/postgres/loan.hpp>
#include <sluice/data/postgres/threads.hpp>
#include <sluice/reactive/detail/dispatch.hpp>
#include <sluice/reactive/detail/draining.hpp>

#include <deque>
#include <map>

namespace sluice::data::postgres {

/// One subscription.
class ChannelReader final : public Draining<Stage>, public ListLink {
 public:
  ChannelReader(std::shared_ptr<Switchboard> switchboard, std::string name, Receiver& down) noexcept
      : Draining(down), channel(std::move(name)), switchboard_(std::move(switchboard)) {}

  void send(Notification notification) noexcept;
  /// Behind the notifications that are waiting.
  void end(Error error) noexcept;

  const std::string channel;

 private:
  void pump() noexcept override {
    while (!waiting_.empty() && may_produce()) {
      Notification next = std::move(waiting_.front());
      waiting_.pop_front();
      emit(Item::of(next));
    }
    if (waiting_.empty() && error_ && !done()) fail(std::move(*error_));
  }

  void on_cancel() noexcept override;

  const std::shared_ptr<Switchboard> switchboard_;
  const Context context_ = Context::current();
  std::deque<Notification> waiting_;
  std::optional<Error> error_;
};

/// Keeps the server listening to the channels that have readers, one LISTEN or UNLISTEN at a time.
/// Callbacks only queue work for it, so none changes the channels while they are being walked.
class Switchboard final : Borrower {
 public:
  explicit Switchboard(std::shared_ptr<Pool> pool) noexcept : Borrower(std::move(pool)) {}

  void add(ChannelReader& reader) {
    channels_[reader.channel].newcomers.push_back(reader);
    note_change(reader.channel);
  }

  void remove(ChannelReader& reader) {
    if (!reader.linked()) return;
    reader.unlink();
    note_change(reader.channel);
  }

  /// Keeps this until the work that its last reader left is done.
  std::weak_ptr<Switchboard> self;

 private:
  struct Channel {
    List<ChannelReader> newcomers;
    List<ChannelReader> readers;
    bool is_listened_to = false;
  };

  void note_change(const std::string& name) {
    changed_.push_back(name);
    kept_ = self.lock();
    update_.schedule();
  }

  void update() noexcept {
    const std::shared_ptr<Switchboard> kept = std::move(kept_);
    while (!changed_.empty() && !is_running_) {
      const std::string name = std::move(changed_.front());
      changed_.pop_front();
      if (const auto found = channels_.find(name); found != channels_.end()) update_channel(found);
    }
    if (channels_.empty()) return hang_up();
    if (!std::exchange(has_asked_, true)) acquire(Need::stream_place);
  }

  void update_channel(std::map<std::string, Channel>::iterator entry) noexcept {
    Channel& channel = entry->second;
    if (channel.newcomers.empty() && channel.readers.empty()) {
      if (channel.is_listened_to) run("unlisten ", entry->first);
      channels_.erase(entry);
    } else if (channel.is_listened_to) {
      while (ChannelReader* reader = channel.newcomers.front()) {
        channel.readers.push_back(*reader);
        reader->send({});
      }
    } else if (loan() != nullptr) {
      channel.is_listened_to = true;
      run("listen ", entry->first);
      // Its newcomers are told once that has ended.
      changed_.push_front(entry->first);
    }
  }

  void run(std::string sql, const std::string& name) noexcept {
    sql += '"';
    for (const char byte : name) sql.append(byte == '"' ? 2 : 1, byte);
    is_running_ = true;
    loan()->run(request_for({own_statement(sql + '"')}, Expect::count), Delivery::whole);
  }

  void hang_up() noexcept {
    release();
    has_asked_ = is_running_ = false;
    changed_.clear();
  }

  void on_acquired() noexcept override {
    loan()->spoil();
    for (const auto& entry : channels_) note_change(entry.first);
  }

  void on_reply(const Reply& /*reply*/) noexcept override {}

  void on_notification(const PGnotify& notification) noexcept override {
    const auto found = channels_.find(notification.relname);
    if (found == channels_.end()) return;
    List<ChannelReader> due;
    due.splice_back(found->second.readers);
    while (ChannelReader* reader = due.front()) {
      found->second.readers.push_back(*reader);
      reader->send({found->first, notification.extra});
    }
  }

  void on_end(std::optional<Error> error) noexcept override {
    is_running_ = false;
    if (!error) return update();
    List<ChannelReader> all;
    for (auto& entry : channels_) {
      all.splice_back(entry.second.readers);
      all.splice_back(entry.second.newcomers);
    }
    channels_.clear();
    hang_up();
    while (ChannelReader* reader = all.pop_front()) reader->end(*error);
  }

  std::map<std::string, Channel> channels_;
  std::deque<std::string> changed_;
  std::shared_ptr<Switchboard> kept_;
  bool has_asked_ = false;
  bool is_running_ = false;
  Job update_{callback<&Switchboard::update>(this)};
};

void ChannelReader::send(Notification notification) noexcept {
  if (waiting_.size() >= Notifications::most_waiting) {
    switchboard_->remove(*this);
    return end(OverflowError("a listener has fallen " + std::to_string(waiting_.size()) + " notifications behind"));
  }
  waiting_.push_back(std::move(notification));
  const Dispatch dispatch(context_);
  drain();
}

void ChannelReader::end(Error error) noexcept {
  error_ = std::move(error);
  const Dispatch dispatch(context_);
  drain();
}

void ChannelReader::on_cancel() noexcept { switchboard_->remove(*this); }

Notifications::Notifications(std::shared_ptr<Pool> pool)
    : switchboard_(std::make_shared<Switchboard>(std::move(pool))) {
  switchboard_->self = switchboard_;
}

void Notifications::listen(const std::string& channel, Receiver& down) const noexcept {
  // The server would cut a longer name short, and its refusal of one would end every other listener too.
  if (channel.empty() || channel.size() > 63 || text_value(channel).kind != Kind::text) {
    return subscribe_failed(down,
                            std::invalid_argument("a channel's name must have 1 to 63 bytes of UTF-8, and no NUL"));
  }
  subscribe_on_loop(background_loop(), down, [switchboard = switchboard_, channel](Receiver& receiver) {
    auto* reader = new ChannelReader(switchboard, channel, receiver);
    reader->open();
    if (!reader->done()) switchboard->add(*reader);
  });
}

}  // namespace sluice::data::postgres
