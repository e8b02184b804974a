#include "lightloom/platforms/report/files/temporary_files.hpp"

#include <array>
#include <atomic>
#include <csignal>

#include <pthread.h>
#include <unistd.h>

#include "lightloom/platforms/scenario/bad_input.hpp"

namespace lightloom::report {
namespace {

// A signal handler can take no lock.
std::array<std::atomic<const char*>, 256> open_drafts;

bool replace_draft(const char* old, const char* with) {
  for (std::atomic<const char*>& place : open_drafts) {
    if (const char* expected = old; place.compare_exchange_strong(expected, with)) return true;
  }
  return false;
}

void forget_parents_drafts() {
  for (std::atomic<const char*>& place : open_drafts) place = nullptr;
}

void end_by_signal(int number) {
  remove_drafts();
  // Dying of the signal tells a shell to stop its loop too. A container's first process cannot, and exits.
  std::signal(number, SIG_DFL);
  std::raise(number);
  _exit(128 + number);
}

}  // namespace

void note_draft(const char* file) {
  [[maybe_unused]] static const int once = pthread_atfork(nullptr, nullptr, forget_parents_drafts);
  if (!replace_draft(nullptr, file)) scenario::refuse("more than {} outputs are open", open_drafts.size());
}

void forget_draft(const char* file) { replace_draft(file, nullptr); }

void remove_drafts() {
  for (const std::atomic<const char*>& place : open_drafts) {
    if (const char* file = place) unlink(file);
  }
}

void remove_drafts_on_signals() {
  constexpr std::array stops{SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXCPU, SIGABRT};
  for (const int number : stops) {
    struct sigaction action{};
    sigaction(number, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;  // As under nohup.
    action.sa_handler = end_by_signal;
    action.sa_flags = SA_NODEFER;
    sigaction(number, &action, nullptr);
  }
  std::signal(SIGXFSZ, SIG_IGN);
}

}  // namespace lightloom::report
