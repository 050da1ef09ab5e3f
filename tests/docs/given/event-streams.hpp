// What the samples of event-streams.md take for granted.
struct Message {
  std::string text;
};
struct Progress {
  int percent;
};
struct Jobs {
  Mono<Progress> progress_of(const std::string& id) const;
};
extern const Hub<Progress> progress;
extern const Jobs jobs;
