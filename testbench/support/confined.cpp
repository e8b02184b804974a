#include "lightloom/testbench/support/confined.hpp"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lightloom/platforms/report/json_report.hpp"
#include "lightloom/platforms/scenario/text.hpp"

namespace lightloom::testbench {
namespace {

void lower_limit(int resource, rlim_t to) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = std::min(limit.rlim_cur, to);
  setrlimit(resource, &limit);
}

[[noreturn]] void exec_program(const std::vector<char*>& arguments, Caps caps, const char* terminal) {
  if (chdir(scratch().c_str()) != 0 || std::freopen("/dev/null", "r", stdin) == nullptr ||
      std::freopen(".out", "w", stdout) == nullptr || std::freopen(".err", "w", stderr) == nullptr)
    _exit(126);
  if (terminal != nullptr && dup2(open(terminal, O_WRONLY | O_NOCTTY), STDERR_FILENO) < 0) _exit(126);
  lower_limit(RLIMIT_CPU, caps.cpu_seconds);
  lower_limit(RLIMIT_RSS, caps.resident_bytes);
  lower_limit(RLIMIT_AS, caps.mapped_bytes);
  lower_limit(RLIMIT_FSIZE, caps.file_bytes);
  lower_limit(RLIMIT_CORE, 0);
  // Background jobs and jobs under nohup inherit these signals as ignored.
  for (const int number : {SIGINT, SIGHUP}) std::signal(number, SIG_DFL);
  alarm(280);  // Ends a hang that uses no processor time.
  execv(arguments.front(), arguments.data());
  _exit(127);
}

double seconds_of(timeval time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
}

}  // namespace

bool ConfinedOutcome::exited_normally() const {
  return exit_status <= 2 && !says("Sanitizer") && !says("runtime error");
}

ConfinedRun::ConfinedRun(std::string_view arguments, Caps caps, const char* terminal)
    : ConfinedRun(scenario::split(arguments, " "), caps, terminal) {}

ConfinedRun::ConfinedRun(std::vector<std::string> arguments, Caps caps, const char* terminal) {
  const char* other_build = std::getenv("LIGHTLOOM_TEST_PROGRAM");
  std::string program = std::filesystem::absolute(other_build != nullptr ? other_build : LIGHTLOOM_PROGRAM);
  std::vector<char*> pointers{program.data()};
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  scratch();  // Called before the fork, because the folder is named after the first caller's process.
  std::fflush(nullptr);
  child_ = fork();
  if (child_ < 0) throw std::system_error(errno, std::generic_category(), "fork");
  if (child_ == 0) exec_program(pointers, caps, terminal);
}

void ConfinedRun::send(int signal) const { kill(child_, signal); }

ConfinedOutcome ConfinedRun::wait() const {
  int status = 0;
  rusage used{};
  if (wait4(child_, &status, 0, &used) < 0) throw std::system_error(errno, std::generic_category(), "wait4");
  ConfinedOutcome outcome{{WEXITSTATUS(status), read_file(".out"), read_file(".err")}};
  if (WIFSIGNALED(status)) {
    outcome.signal = WTERMSIG(status);
    outcome.exit_status = 128 + outcome.signal;
  }
  outcome.cpu_seconds = seconds_of(used.ru_utime) + seconds_of(used.ru_stime);
  outcome.peak_bytes = static_cast<std::uint64_t>(used.ru_maxrss) * 1024;
  outcome.json = report::from_json(outcome.out);
  return outcome;
}

}  // namespace lightloom::testbench
