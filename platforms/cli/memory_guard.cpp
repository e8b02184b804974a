#include "lightloom/platforms/cli/memory_guard.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <ctime>
#include <string_view>

#include <fmt/core.h>
#include <pthread.h>
#include <unistd.h>

#include "lightloom/platforms/cli/commands.hpp"
#include "lightloom/platforms/report/files/temporary_files.hpp"
#include "lightloom/platforms/scenario/memory.hpp"
#include "lightloom/platforms/scenario/status_line.hpp"

namespace lightloom::cli {
namespace {

// Prepared in advance, because a signal handler cannot allocate.
std::uint64_t max_resident_bytes = 0;
std::array<char, 160> out_of_memory_message{};

void check_resident_memory(int /*signal*/) {
  const int interrupted_error = errno;
  if (scenario::resident_bytes() > max_resident_bytes) {
    report::remove_temporary_files();
    scenario::status_line::erase();
    const std::string_view message = out_of_memory_message.data();
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message.data(), message.size());
    _exit(exit_bad_input);
  }
  errno = interrupted_error;
}

/// The timer counts CPU time, so its signal never interrupts a blocking call. Unlike a setitimer() timer, it
/// does not survive an exec.
void start_memory_timer() {
  constexpr timespec interval{0, 50'000'000};
  constexpr itimerspec ticks{interval, interval};
  sigevent event{};
  event.sigev_notify = SIGEV_SIGNAL;
  event.sigev_signo = SIGVTALRM;
  if (timer_t timer{}; timer_create(CLOCK_PROCESS_CPUTIME_ID, &event, &timer) == 0)
    timer_settime(timer, 0, &ticks, nullptr);
}

}  // namespace

void guard_memory() {
  const scenario::MemoryLimit limit = scenario::resident_limit();
  max_resident_bytes = limit.bytes / 20 * 19;
  fmt::format_to_n(out_of_memory_message.data(), out_of_memory_message.size() - 1,
                   "lightloom: the process has used nearly all of the {} MiB of memory that {} allows\n",
                   limit.bytes >> 20, limit.source);
  struct sigaction action{};
  action.sa_handler = check_resident_memory;
  action.sa_flags = SA_RESTART;
  sigaction(SIGVTALRM, &action, nullptr);
  start_memory_timer();
  pthread_atfork(nullptr, nullptr, start_memory_timer);
}

}  // namespace lightloom::cli
