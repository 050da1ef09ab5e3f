#pragma once

#include <sluice/reactive/detail/mailbox.hpp>
#include <sluice/reactive/detail/worker.hpp>

#include <optional>

namespace sluice::redis {

/// Runs `task` on the one loop that has all of the process's Redis connections, and that starts at the first call.
/// No subscriber runs there. Once the process is exiting, the task is dropped.
void post_to_redis_loop(detail::Function<void()> task);

/// Owns a `T` that is made, used and destroyed on the Redis loop. Safe from any thread, and never waits.
template <class T>
class Resident {
 public:
  template <class... Arguments>
  explicit Resident(Arguments... arguments) {
    post_to_redis_loop([room = room_, arguments...] {
      room->object.emplace(arguments...);
      room->keeper = new Keeper(room);
    });
  }

  Resident(const Resident&) = delete;
  Resident& operator=(const Resident&) = delete;

  ~Resident() {
    post([room = room_](T& /*object*/) { room->keeper->leave(); });
  }

  /// Calls `task(object)` later. One thread's tasks keep their order.
  template <class F>
  void post(F task) const {
    post_to_redis_loop([room = room_, task = std::move(task)] {
      if (room->object) task(*room->object);
    });
  }

 private:
  class Keeper;

  struct Room {
    std::optional<T> object;
    Keeper* keeper = nullptr;
  };

  /// Destroys the object if the loop ends first.
  class Keeper final : public detail::Root {
   public:
    explicit Keeper(std::shared_ptr<Room> room) noexcept : kept_(std::move(room)) {}

    void abandon() noexcept override { kept_->object.reset(); }

    void leave() noexcept {
      abandon();
      retire();
    }

   private:
    const std::shared_ptr<Room> kept_;
  };

  const std::shared_ptr<Room> room_ = std::make_shared<Room>();
};

}  // namespace sluice::redis
