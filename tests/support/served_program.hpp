#pragma once

#include <support/process.hpp>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <stdexcept>

namespace support {

/// A program that calls `serve`, on a free port. `arguments` and `before` are shell text.
struct ServedProgram {
  explicit ServedProgram(const std::string& program, const std::string& arguments = "--threads 1",
                         const std::string& before = "")
      : process({.command = {"/bin/sh", "-c", before + "exec \"$0\" --port 0 " + arguments, program}}) {
    const std::string line = read_up_to("://127.0.0.1:");
    port = static_cast<std::uint16_t>(std::stoi(line.substr(line.rfind(':') + 1)));
  }

  /// The next line of output that has `part` in it.
  std::string read_up_to(std::string_view part) {
    std::string line;
    while (!line.contains(part)) line = process.read_until('\n').value();
    return line;
  }

  std::size_t open_descriptors() const {
    return static_cast<std::size_t>(std::distance(std::filesystem::directory_iterator(in_proc("fd")), {}));
  }

  std::size_t resident_bytes() const { return status_bytes("VmRSS:"); }
  std::size_t peak_resident_bytes() const { return status_bytes("VmHWM:"); }

  Process process;
  std::uint16_t port;

 private:
  std::string in_proc(const char* name) const { return "/proc/" + std::to_string(process.id()) + '/' + name; }

  std::size_t status_bytes(std::string_view label) const {
    std::ifstream status(in_proc("status"));
    for (std::string line; std::getline(status, line);) {
      if (line.starts_with(label)) return std::stoul(line.substr(label.size())) * 1024;
    }
    throw std::runtime_error("the program is no longer running");
  }
};

}  // namespace support
