#include "lightloom/platforms/explore/process_pool.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>
#include <thread>

#include <fmt/core.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

namespace lightloom::explore {
namespace {

void set_timeout(double seconds) {
  const auto microseconds = std::max<long>(1, static_cast<long>(seconds * 1e6));
  const itimerval timer{{}, {microseconds / 1'000'000, microseconds % 1'000'000}};
  std::signal(SIGALRM, SIG_DFL);
  setitimer(ITIMER_REAL, &timer, nullptr);
}

/// The child must not unwind or exit normally, because its stack and stream buffers are copies of the
/// parent's.
[[noreturn]] void write_result_and_exit(const std::function<std::string()>& work, int file) noexcept {
  const std::string answer = work();
  _exit(write(file, answer.data(), answer.size()) == std::ssize(answer) ? 0 : 1);
}

std::string failure_reason(int status) {
  if (WIFEXITED(status))
    return WEXITSTATUS(status) == 0 ? ""
                                    : fmt::format("its process exited with status {}", WEXITSTATUS(status));
  const int number = WTERMSIG(status);
  return fmt::format("its process was killed by signal {} ({}){}", number, strsignal(number),
                     number == SIGKILL ? "; if memory ran out, lower --jobs" : "");
}

}  // namespace

std::size_t usable_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
  return std::max(1U, std::thread::hardware_concurrency());
}

ProcessPool::~ProcessPool() {
  for (const auto& [id, child] : children_) kill(id, SIGKILL);
  for (const auto& [id, child] : children_) {
    waitpid(id, nullptr, 0);
    close(child.result_file);
  }
}

void ProcessPool::start(std::size_t tag, const std::function<std::string()>& work, double timeout_s) {
  // Unlike a pipe, a file in memory never fills up, so the parent need not read while the child writes.
  const int file = memfd_create("lightloom-answer", MFD_CLOEXEC);
  const pid_t parent = getpid();
  const pid_t id = file < 0 ? -1 : fork();
  if (id < 0) {
    const int cause = errno;
    if (file >= 0) close(file);
    throw std::system_error(cause, std::generic_category(), "cannot start another process; lower --jobs");
  }
  if (id > 0) {
    children_[id] = {tag, file};
    return;
  }
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  signals_.release();
  if (timeout_s > 0) set_timeout(timeout_s);
  write_result_and_exit(work, file);
}

std::optional<ProcessPool::Ending> ProcessPool::next_ending() {
  // Check for signals first, so that a child killed by the same Ctrl-C is not reported as a crash.
  signals_.wait(std::chrono::seconds(0));
  if (std::optional<Ending> ending = reap()) return ending;
  signals_.wait(std::chrono::seconds(1));
  return reap();
}

std::optional<ProcessPool::Ending> ProcessPool::reap() {
  int status = 0;
  const auto ended = children_.find(waitpid(-1, &status, WNOHANG));
  if (ended == children_.end()) return std::nullopt;
  const Child child = children_.extract(ended).mapped();
  Ending ending{child.tag, std::string(lseek(child.result_file, 0, SEEK_END), '\0'), failure_reason(status),
                WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM};
  const ssize_t size = pread(child.result_file, ending.answer.data(), ending.answer.size(), 0);
  close(child.result_file);
  if (ending.failure.empty() && size <= 0) ending.failure = "its process gave no result";
  return ending;
}

}  // namespace lightloom::explore
