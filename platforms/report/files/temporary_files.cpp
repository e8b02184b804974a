#include "lightloom/platforms/report/files/temporary_files.hpp"

#include <array>
#include <atomic>
#include <csignal>

#include <pthread.h>
#include <unistd.h>

#include "lightloom/platforms/scenario/bad_input.hpp"
#include "lightloom/platforms/scenario/status_line.hpp"

namespace lightloom::report {
namespace {

// The table is lock-free, because a signal handler reads it.
std::array<std::atomic<const char*>, 256> temporary_file_names;

bool replace_file_name(const char* old, const char* replacement) {
  for (std::atomic<const char*>& entry : temporary_file_names) {
    if (const char* expected = old; entry.compare_exchange_strong(expected, replacement)) return true;
  }
  return false;
}

void clear_inherited_file_names() {
  for (std::atomic<const char*>& entry : temporary_file_names) entry = nullptr;
}

void end_by_signal(int number) {
  remove_temporary_files();
  scenario::status_line::erase();
  // Terminating by the signal makes a calling shell stop its loop too. A container's init process cannot be
  // terminated this way, so it exits instead.
  std::signal(number, SIG_DFL);
  std::raise(number);
  _exit(128 + number);
}

}  // namespace

void register_temporary_file(const char* file) {
  [[maybe_unused]] static const int once = pthread_atfork(nullptr, nullptr, clear_inherited_file_names);
  if (!replace_file_name(nullptr, file))
    scenario::refuse("more than {} outputs are open", temporary_file_names.size());
}

void unregister_temporary_file(const char* file) { replace_file_name(file, nullptr); }

void remove_temporary_files() {
  for (const std::atomic<const char*>& entry : temporary_file_names) {
    if (const char* file = entry) unlink(file);
  }
}

void remove_temporary_files_on_signals() {
  constexpr std::array fatal_signals{SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXCPU, SIGABRT};
  for (const int number : fatal_signals) {
    struct sigaction action{};
    sigaction(number, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;  // nohup ignores SIGHUP.
    action.sa_handler = end_by_signal;
    action.sa_flags = SA_NODEFER;
    sigaction(number, &action, nullptr);
  }
  std::signal(SIGXFSZ, SIG_IGN);
}

}  // namespace lightloom::report
