#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace support {

/// A child process, which is killed by its id if it outlives this. Any wait throws std::runtime_error after a minute.
class Process {
 public:
  struct Options {
    /// The program's path, then its arguments.
    std::vector<std::string> command;
    /// Each as in `NAME=value`. They take the place of inherited ones.
    std::vector<std::string> variables;
    /// The child's descriptors that `write` and `read` reach. Its other standard ones are /dev/null.
    std::vector<int> connected = {1, 2};
  };

  explicit Process(Options options);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  void write(std::string_view bytes) const;
  /// What comes before the next `end`. Nothing if the child closes its side first.
  std::optional<std::string> read_until(char end);
  /// All that is still to come, until the child closes its side.
  std::string read_rest();

  pid_t id() const noexcept { return id_; }
  void signal(int number) const;
  bool has_ended();
  /// The exit status, or 128 plus the number of the signal that ended it.
  int wait();

 private:
  bool receive();

  pid_t id_ = 0;
  int socket_ = -1;
  std::string received_;
  std::optional<int> status_;
};

/// Where PATH has a program of this name.
std::optional<std::string> find_program(std::string_view name);

}  // namespace support
