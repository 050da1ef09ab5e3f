#pragma once

#include <support/eventually.hpp>
#include <support/process.hpp>
#include <support/scratch_folder.hpp>

namespace support {

/// A real nginx, listening by the time that it is made. Its own lines only keep it to one process and one folder.
class Nginx {
 public:
  /// `sites` goes inside the `http` block.
  explicit Nginx(const std::string& sites) {
    std::string config = "daemon off; master_process off; pid nginx.pid; events {} http { access_log off; ";
    for (const char* use : {"client_body", "proxy", "fastcgi", "uwsgi", "scgi"}) {
      config += std::string(use) + "_temp_path temp; ";
    }
    folder_.write("nginx.conf", config + sites + " }");
    // Debian keeps it out of an ordinary user's PATH.
    const std::string program = find_program("nginx").value_or("/usr/sbin/nginx");
    process_.emplace(Process::Options{{program, "-p", folder_ / "", "-e", "error.log", "-c", "nginx.conf"}});
    if (!eventually([this] { return std::filesystem::exists(folder_ / "nginx.pid"); })) {
      throw std::runtime_error("nginx did not start: " + process_->read_rest());
    }
  }

 private:
  const ScratchFolder folder_;
  std::optional<Process> process_;
};

}  // namespace support
