#include <chat/routes.hpp>

#include <chat/page.hpp>

using namespace sluice;

namespace chat {

RouterFunction routes(const Hub<Message>& messages) {
  return route()
      .GET("/", [] { return ServerResponse::ok().content_type(media::html).body(page); })
      .POST("/rooms/{room}/messages",
            [=](Path<"room"> room, Body<Message> message) {
              return ServerResponse::accepted().body(messages.publish(*room, *message));
            })
      .GET("/rooms/{room}/events", [=](Path<"room"> room, Query<"history", std::optional<bool>> history) {
        const HubStream<Message> live = messages.subscribe(*room);
        return (*history).value_or(false) ? live.from_history() : live;
      });
}

}  // namespace chat
