#include <sluice/data/sqlite/spool.hpp>

#include <sluice/data/errors.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <filesystem>

namespace sluice::data::sqlite {
namespace {

constexpr std::size_t blocks_in_memory = 4;

std::atomic<std::uint64_t> claimed_by_all_spools = 0;

[[noreturn]] void throw_file_error() {
  throw DatabaseError("cannot keep a stream's rows in a temporary file: " + std::generic_category().message(errno));
}

io::Descriptor make_unnamed_file() {
  std::string path = (std::filesystem::temp_directory_path() / "sluice-rows-XXXXXX").string();
  io::Descriptor file(mkostemp(path.data(), O_CLOEXEC));
  if (!file) throw_file_error();
  unlink(path.c_str());
  return file;
}

/// `transfer` is pread or pwrite.
template <class Transfer>
void transfer_all(Transfer transfer, int file, char* bytes, std::size_t size, std::uint64_t& offset) {
  for (const char* const end = bytes + size; bytes != end;) {
    const ssize_t moved = transfer(file, bytes, static_cast<std::size_t>(end - bytes), static_cast<off_t>(offset));
    if (moved < 0 && errno == EINTR) continue;
    if (moved <= 0) throw_file_error();
    bytes += moved;
    offset += static_cast<std::uint64_t>(moved);
  }
}

}  // namespace

Spool::~Spool() { claimed_by_all_spools -= claimed_; }

void Spool::add(ByteBuffer block) {
  if (in_memory_.size() < blocks_in_memory) return in_memory_.push_back(std::move(block));
  claimed_ += block.size();
  const bool are_all_too_large = (claimed_by_all_spools += block.size()) > limits_.total;
  if (are_all_too_large || claimed_ > limits_.own) {
    throw DatabaseError(std::string("a stream had to be read ahead of its subscriber, and ") +
                        (are_all_too_large ? "too many others have been" : "has too many rows") + "; read it in pages");
  }
  if (!file_) file_ = make_unnamed_file();
  transfer_all(pwrite, file_.get(), block.data(), block.size(), written_);
  sizes_in_file_.push_back(block.size());
}

ByteBuffer Spool::take() {
  const std::size_t index = taken_++;
  if (index < in_memory_.size()) return std::move(in_memory_[index]);
  const std::size_t size = sizes_in_file_[index - in_memory_.size()];
  ByteBuffer block;
  char* const bytes = block.reserve(size);
  transfer_all(pread, file_.get(), bytes, size, read_);
  block.commit(bytes + size);
  return block;
}

}  // namespace sluice::data::sqlite
