// The system calls that newlib needs, on semihosting. Only an image that uses them links this file.

#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <utility>

#include <sys/stat.h>

#include "lightloom/kernels/ports/cortex_m/port.hpp"
#include "lightloom/kernels/ports/cortex_m/semihosting.hpp"

using namespace lightloom::cortex_m;

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): newlib chooses these names.
extern "C" {

extern std::byte lightloom_heap[], lightloom_heap_end[];

// Each is weak, so that firmware can define its own.

[[gnu::weak]] int _write(int /*file*/, const char* text, int bytes) {
  for (int index = 0; index < bytes; ++index) call_host(HostCall::write_character, text + index);
  return bytes;
}

[[gnu::weak]] int _read(int /*file*/, char* /*text*/, int /*bytes*/) { return 0; }
[[gnu::weak]] int _close(int /*file*/) { return -1; }
[[gnu::weak]] int _lseek(int /*file*/, int /*offset*/, int /*origin*/) { return -1; }
[[gnu::weak]] int _isatty(int /*file*/) { return 1; }
[[gnu::weak]] int _getpid() { return 1; }

[[gnu::weak]] int _fstat(int /*file*/, struct stat* status) {
  status->st_mode = S_IFCHR;
  return 0;
}

[[gnu::weak]] void* _sbrk(std::ptrdiff_t bytes) {
  static std::byte* end = lightloom_heap;
  // NOLINTNEXTLINE(clang-analyzer-security.PointerSub): the linker script puts both symbols in one region.
  if (bytes <= lightloom_heap_end - end) return std::exchange(end, end + bytes);
  errno = ENOMEM;
  return at<void>(~0U);
}

[[gnu::weak, noreturn]] void _exit(int code) {
  board::report(BoardRegister::exit, static_cast<std::uint32_t>(code));
  for (;;) asm volatile("wfi");
}

/// abort() and a failed assert() end here, with the code that a shell would show.
[[gnu::weak]] int _kill(int /*process*/, int signal) { _exit(128 + signal); }

void lightloom_flush_streams() { std::fflush(nullptr); }
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
