#include <support/process.hpp>

#include <support/eventually.hpp>

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <sstream>
#include <system_error>
#include <utility>

namespace support {
namespace {

std::vector<char*> null_terminated(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::transform(texts.begin(), texts.end(), pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

void add_inherited(std::vector<std::string>& variables) {
  for (char** inherited = environ; *inherited != nullptr; ++inherited) {
    const std::string_view entry = *inherited;
    const auto has_its_name = [&](const std::string& given) {
      return given.starts_with(entry.substr(0, entry.find('=') + 1));
    };
    if (std::none_of(variables.begin(), variables.end(), has_its_name)) variables.emplace_back(entry);
  }
}

}  // namespace

Process::Process(Options options) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
    throw std::system_error(errno, std::generic_category(), "socketpair");
  }
  socket_ = ends[0];
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int standard : {0, 1, 2}) posix_spawn_file_actions_addopen(&actions, standard, "/dev/null", O_RDWR, 0);
  for (const int descriptor : options.connected) posix_spawn_file_actions_adddup2(&actions, ends[1], descriptor);
  add_inherited(options.variables);
  const int failure = posix_spawn(&id_, options.command.at(0).c_str(), &actions, nullptr,
                                  null_terminated(options.command).data(), null_terminated(options.variables).data());
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (failure == 0) return;
  close(socket_);
  throw std::system_error(failure, std::generic_category(), "cannot start " + options.command[0]);
}

Process::~Process() {
  close(socket_);
  if (status_) return;
  signal(SIGKILL);
  waitpid(id_, nullptr, 0);
}

void Process::write(std::string_view bytes) const {
  if (send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL) != static_cast<ssize_t>(bytes.size())) {
    throw std::system_error(errno, std::generic_category(), "cannot write to the process");
  }
}

std::optional<std::string> Process::read_until(char end) {
  while (!received_.contains(end)) {
    if (!receive()) return std::nullopt;
  }
  std::string piece = received_.substr(0, received_.find(end));
  received_.erase(0, piece.size() + 1);
  return piece;
}

std::string Process::read_rest() {
  while (receive()) {
  }
  return std::exchange(received_, {});
}

void Process::signal(int number) const {
  if (!status_) kill(id_, number);
}

bool Process::has_ended() {
  int status = 0;
  if (!status_ && waitpid(id_, &status, WNOHANG) == id_) {
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return status_.has_value();
}

int Process::wait() {
  if (!eventually([this] { return has_ended(); })) throw std::runtime_error("the process has not ended in a minute");
  return *status_;
}

bool Process::receive() {
  pollfd readable{socket_, POLLIN, 0};
  if (poll(&readable, 1, 60'000) == 0) throw std::runtime_error("the process has said nothing for a minute");
  char bytes[16384];
  const ssize_t count = read(socket_, bytes, sizeof bytes);
  if (count > 0) received_.append(bytes, static_cast<std::size_t>(count));
  return count > 0;
}

std::optional<std::string> find_program(std::string_view name) {
  const char* path = std::getenv("PATH");
  std::istringstream folders(path != nullptr ? path : "");
  for (std::string candidate; std::getline(folders, candidate, ':');) {
    if (access(candidate.append("/").append(name).c_str(), X_OK) == 0) return candidate;
  }
  return std::nullopt;
}

}  // namespace support
