// Defines C library functions in the program itself, where they take the place of the library's for every caller,
// shared libraries included. Each checks its arguments and passes them on.
#include <sluice/blocking/interposers.hpp>

#include <sluice/blocking/may_block.hpp>
#include <sluice/reactive/detail/thread_state.hpp>

#include <dlfcn.h>
#include <netdb.h>
#include <sys/time.h>
#include <sys/wait.h>

#include <atomic>
#include <cerrno>
#include <cstdarg>
#include <cstdint>

namespace sluice::detail {
namespace {

/// An integer or a pointer. Every call here has at most six, which 64-bit Linux passes in registers, so one
/// signature serves them all.
using Word = std::intptr_t;
using LibraryCall = Word (*)(Word, Word, Word, Word, Word, Word);
static_assert(sizeof(Word) == sizeof(std::int64_t));

constinit std::atomic<void (*)(const char*)> blocking_observer = nullptr;

int number(Word word) { return static_cast<int>(word); }

template <class T>
T* pointer(Word word) {
  return reinterpret_cast<T*>(word);  // NOLINT(performance-no-int-to-ptr): it was a pointer
}

template <class Condition>
void check_call(const char* name, Condition blocks) {
  if (!this_thread.must_not_block) return;
  const auto observer = blocking_observer.load();
  if (observer == nullptr) return;
  const int saved_errno = errno;
  this_thread.must_not_block = false;
  if (blocks()) observer(name);
  this_thread.must_not_block = true;
  errno = saved_errno;
}

/// The function that was replaced. A sanitizer's version comes first, or it would lose track of the call.
LibraryCall replaced(std::atomic<LibraryCall>& known, LibraryCall sanitizer, const char* symbol) {
  if (sanitizer != nullptr) return sanitizer;
  if (known.load() == nullptr) known.store(reinterpret_cast<LibraryCall>(dlsym(RTLD_NEXT, symbol)));
  return known.load();
}

bool is_path(Word path) { return may_block::at_path(pointer<char>(path)); }
bool uses(Word descriptor) { return may_block::using_descriptor(number(descriptor)); }
bool uses(Word socket, Word flags) { return may_block::using_socket(number(socket), number(flags)); }
bool writes(Word descriptor) { return may_block::writing_descriptor(number(descriptor)); }
bool uses_stream(Word stream) { return may_block::using_stream(pointer<std::FILE>(stream)); }
bool writes_stream(Word stream) { return may_block::writing_stream(pointer<std::FILE>(stream)); }

bool waits(const timeval* limit) { return limit == nullptr || limit->tv_sec != 0 || limit->tv_usec != 0; }
bool waits(const timespec* limit) { return limit == nullptr || limit->tv_sec != 0 || limit->tv_nsec != 0; }

bool resolves(const char* host, const addrinfo* hints) {
  return host != nullptr && (hints == nullptr || (hints->ai_flags & AI_NUMERICHOST) == 0);
}

}  // namespace

void observe_blocking_calls(void (*observer)(const char* call)) noexcept { blocking_observer.store(observer); }

/// Replaces `symbol`, and reports it as `name` when `condition` holds for its arguments, `a` to `f`, and its `caller`.
#define SLUICE_WATCH_AS(name, symbol, condition)                                                                       \
  Word sanitized_##symbol(Word, Word, Word, Word, Word, Word) __asm__("__interceptor_" #symbol) __attribute__((weak)); \
  Word watched_##symbol(Word, Word, Word, Word, Word, Word) __asm__(#symbol) __attribute__((visibility("default")));   \
  Word watched_##symbol(Word a, Word b, Word c, Word d, Word e, Word f) {                                              \
    static constinit std::atomic<LibraryCall> known = nullptr;                                                         \
    [[maybe_unused]] const void* caller = __builtin_return_address(0);                                                 \
    check_call(#name, [&] { return condition; });                                                                      \
    return replaced(known, sanitized_##symbol, #symbol)(a, b, c, d, e, f);                                             \
  }
#define SLUICE_WATCH(name, condition) SLUICE_WATCH_AS(name, name, condition)
/// Also replaces the version for large files.
#define SLUICE_WATCH_64(name, condition) SLUICE_WATCH(name, condition) SLUICE_WATCH_AS(name, name##64, condition)

// Symbols with two underscores are what _FORTIFY_SOURCE and the library's inline functions call.
// NOLINTBEGIN(bugprone-reserved-identifier)

SLUICE_WATCH(sleep, true)
SLUICE_WATCH(usleep, true)
SLUICE_WATCH(nanosleep, true)
SLUICE_WATCH(clock_nanosleep, true)
SLUICE_WATCH(thrd_sleep, true)

SLUICE_WATCH(poll, number(c) != 0)
SLUICE_WATCH_AS(poll, __poll_chk, number(c) != 0)
SLUICE_WATCH(ppoll, waits(pointer<timespec>(c)))
SLUICE_WATCH_AS(ppoll, __ppoll_chk, waits(pointer<timespec>(c)))
SLUICE_WATCH(select, waits(pointer<timeval>(e)))
SLUICE_WATCH(pselect, waits(pointer<timespec>(e)))

SLUICE_WATCH(read, uses(a) && !may_block::is_libuv_lock(number(a), caller))
SLUICE_WATCH_AS(read, __read_chk, uses(a) && !may_block::is_libuv_lock(number(a), caller))
SLUICE_WATCH(readv, uses(a))
SLUICE_WATCH_64(pread, uses(a))
SLUICE_WATCH_AS(pread, __pread_chk, uses(a))
SLUICE_WATCH_AS(pread, __pread64_chk, uses(a))
SLUICE_WATCH(write, writes(a) && !may_block::is_libuv_lock(number(a), caller))
SLUICE_WATCH(writev, writes(a))
SLUICE_WATCH_64(pwrite, writes(a))

SLUICE_WATCH(connect, uses(a))
SLUICE_WATCH(accept, uses(a))
SLUICE_WATCH(accept4, uses(a))
SLUICE_WATCH(recv, uses(a, d))
SLUICE_WATCH_AS(recv, __recv_chk, uses(a, e))
SLUICE_WATCH(recvfrom, uses(a, d))
SLUICE_WATCH_AS(recvfrom, __recvfrom_chk, uses(a, e))
SLUICE_WATCH(recvmsg, uses(a, c))
SLUICE_WATCH(send, uses(a, d))
SLUICE_WATCH(sendto, uses(a, d))
SLUICE_WATCH(sendmsg, uses(a, c))
SLUICE_WATCH(getaddrinfo, resolves(pointer<char>(a), pointer<addrinfo>(c)))
SLUICE_WATCH(gethostbyname, true)

SLUICE_WATCH_64(open, is_path(a))
SLUICE_WATCH_AS(open, __open_2, is_path(a))
SLUICE_WATCH_AS(open, __open64_2, is_path(a))
SLUICE_WATCH_64(openat, is_path(b))
SLUICE_WATCH_AS(openat, __openat_2, is_path(b))
SLUICE_WATCH_AS(openat, __openat64_2, is_path(b))
SLUICE_WATCH_64(creat, is_path(a))
SLUICE_WATCH(opendir, is_path(a))
SLUICE_WATCH(mkdir, true)
SLUICE_WATCH(rename, true)
SLUICE_WATCH(remove, true)
SLUICE_WATCH(unlink, true)
SLUICE_WATCH(fsync, true)
SLUICE_WATCH(fdatasync, true)

SLUICE_WATCH_64(fopen, is_path(a))
SLUICE_WATCH(fread, uses_stream(d))
SLUICE_WATCH_AS(fread, __fread_chk, uses_stream(e))
SLUICE_WATCH(fgets, uses_stream(c))
SLUICE_WATCH_AS(fgets, __fgets_chk, uses_stream(d))
SLUICE_WATCH(fgetc, uses_stream(a))
SLUICE_WATCH(getc, uses_stream(a))
SLUICE_WATCH(getline, uses_stream(c))
SLUICE_WATCH_AS(getline, __getdelim, uses_stream(d))
SLUICE_WATCH(fwrite, writes_stream(d))
SLUICE_WATCH(fputs, writes_stream(b))
SLUICE_WATCH(fputc, writes_stream(b))
SLUICE_WATCH(fflush, writes_stream(a))
SLUICE_WATCH_AS(fprintf, vfprintf, writes_stream(a))
SLUICE_WATCH_AS(fprintf, __vfprintf_chk, writes_stream(a))

SLUICE_WATCH(system, true)
SLUICE_WATCH(popen, true)
SLUICE_WATCH(waitpid, (number(c) & WNOHANG) == 0)

// These take any number of arguments, so they go through the versions above. A `va_list` is passed by address.

int watched_fprintf(Word stream, Word format, ...) __asm__("fprintf") __attribute__((visibility("default")));
int watched_fprintf(Word stream, Word format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  const Word written = watched_vfprintf(stream, format, reinterpret_cast<Word>(&arguments), 0, 0, 0);
  va_end(arguments);
  return number(written);
}

int watched_fprintf_chk(Word stream, Word level, Word format, ...) __asm__("__fprintf_chk")
    __attribute__((visibility("default")));
int watched_fprintf_chk(Word stream, Word level, Word format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  const Word written = watched___vfprintf_chk(stream, level, format, reinterpret_cast<Word>(&arguments), 0, 0);
  va_end(arguments);
  return number(written);
}

// NOLINTEND(bugprone-reserved-identifier)

}  // namespace sluice::detail
