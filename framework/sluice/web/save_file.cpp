#include <sluice/web/save_file.hpp>

#include <sluice/http/status.hpp>
#include <sluice/http/text.hpp>
#include <sluice/io/descriptor.hpp>
#include <sluice/io/off_loop.hpp>
#include <sluice/reactive/flux_sources.hpp>
#include <sluice/reactive/mono_sources.hpp>
#include <sluice/web/detail/random_bits.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstdio>
#include <system_error>

namespace sluice {
namespace {

/// A file under a hidden name, made at the first write, and removed unless it is published.
class PartialFile {
 public:
  explicit PartialFile(std::string folder) noexcept : folder_(std::move(folder)) {}
  PartialFile(const PartialFile&) = delete;
  PartialFile& operator=(const PartialFile&) = delete;

  ~PartialFile() {
    if (file_) io::run_off_loop([path = std::move(path_), file = std::move(file_)] { unlink(path.c_str()); });
  }

  void append(std::string_view bytes) {
    if (!file_) create();
    size_ += bytes.size();
    while (!bytes.empty()) {
      const ssize_t written = write(file_.get(), bytes.data(), bytes.size());
      require(written >= 0 || errno == EINTR);
      bytes.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(written, 0)));
    }
  }

  std::uint64_t publish_as(const std::string& name) {
    append({});
    require(fsync(file_.get()) == 0 && std::rename(path_.c_str(), (folder_ + '/' + name).c_str()) == 0);
    file_ = io::Descriptor();
    return size_;
  }

 private:
  void create() {
    path_ = folder_ + "/.partial-" + std::to_string(detail::random_bits());
    file_ = io::Descriptor(open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    require(static_cast<bool>(file_));
  }

  void require(bool succeeded) const {
    const int code = errno;
    if (!succeeded) throw std::system_error(code, std::generic_category(), "cannot save a file in " + folder_);
  }

  const std::string folder_;
  std::string path_;
  io::Descriptor file_;
  std::uint64_t size_ = 0;
};

bool is_plain_file_name(std::string_view name) {
  return !name.empty() && name.size() <= NAME_MAX && !name.starts_with('.') &&
         std::none_of(name.begin(), name.end(), [](char c) { return c == '/' || http::is_control(c); });
}

struct Saving {
  std::uint64_t size = 0;
  std::optional<Error> content_error;
};

/// The content's error crosses the threads as a value. A broken upload also fails its stream of parts, which cancels
/// this, and an error still on its way would then be logged as one that nobody handled.
Mono<Saving> write_off_loop(const Flux<DataBuffer>& content, const std::string& folder, const std::string& name) {
  constexpr Demand buffers_in_flight = 16;
  const auto file = std::make_shared<PartialFile>(folder);
  const auto saving = std::make_shared<Saving>();
  return content
      .on_error_resume([saving](Error error) {
        saving->content_error = std::move(error);
        return flux::empty<DataBuffer>();
      })
      .publish_on(bounded_elastic(), buffers_in_flight)
      .filter([file](const DataBuffer& buffer) {
        file->append(buffer.bytes);
        return false;
      })
      .collect_list()
      .map([file, saving, name](const auto& /*none*/) {
        if (!saving->content_error) saving->size = file->publish_as(name);
        return std::move(*saving);
      });
}

}  // namespace

Mono<std::uint64_t> save_file(Flux<DataBuffer> content, std::string folder, std::string name) {
  if (!is_plain_file_name(name)) {
    return mono::error(ResponseStatusException(400, http::in_quotes(name) + " cannot be used as a file name"));
  }
  return mono::defer([content = std::move(content), folder = std::move(folder), name = std::move(name)] {
           return write_off_loop(content, folder, name);
         })
      .flat_map([](const Saving& saving) {
        return saving.content_error ? mono::error<std::uint64_t>(*saving.content_error) : mono::just(saving.size);
      });
}

}  // namespace sluice
