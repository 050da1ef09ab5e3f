#include <soak/audience.hpp>

#include <soak/content.hpp>

namespace soak {

struct Audience::Member {
  bool follows_hub = false;
  std::optional<support::Client> client;
  std::uint64_t seed = 0;
  std::uint64_t ticks = 0;
};

Audience::Audience(const Site& site, std::size_t size, std::uint64_t seed) : site_(site), dice_(seed), members_(size) {
  latest_id_ = publish("before anyone joined");
  for (std::size_t index = 0; index < size; ++index) {
    members_[index].follows_hub = index % 2 == 0;
    join(members_[index], "");
  }
}

Audience::~Audience() = default;

void Audience::play_round() {
  for (Member& member : members_) {
    if (dice_() % 100 != 0) continue;
    leave(*member.client, dice_);
    member.client.reset();
  }
  const std::string data = event_data(dice_(), events_);
  const std::string earlier_id = std::exchange(latest_id_, publish(data));
  const std::string expected = "id: " + latest_id_ + "\ndata: " + data;
  for (Member& member : members_) {
    if (!member.client) join(member, earlier_id);
    if (!member.follows_hub) {
      while (member.client->has_input()) read_tick(member);
      continue;
    }
    std::string frame = next_frame(member);
    while (frame == "id: " + earlier_id || frame == ": keep-alive\nid: " + earlier_id) frame = next_frame(member);
    site_.compare(frame, expected);
    ++events_;
  }
}

void Audience::disperse() {
  for (Member& member : members_) {
    if (!member.follows_hub) read_tick(member);
  }
  for (Member& member : members_) leave(*member.client, dice_);
  members_.clear();
}

void Audience::join(Member& member, const std::string& last_event_id) {
  member.seed = dice_();
  member.ticks = 0;
  support::HeaderLines headers;
  if (!last_event_id.empty()) headers.push_back("Last-Event-ID: " + last_event_id);
  support::Client& client = member.client.emplace(site_.connect(dice_));
  client.send_request("GET", member.follows_hub ? "/live" : "/ticks/" + std::to_string(member.seed), headers);
  expect(client.read_head().status == 200, "a stream opens");
}

void Audience::read_tick(Member& member) {
  const std::string frame = next_frame(member);
  if (frame == ": keep-alive") return;
  site_.compare(frame, "data: " + event_data(member.seed, member.ticks++));
  ++events_;
}

std::string Audience::next_frame(Member& member) { return member.client->read_event().value_or("the stream's end"); }

std::string Audience::publish(const std::string& data) {
  return site_.connect(dice_).request("POST", "/live", {}, data).body;
}

}  // namespace soak
