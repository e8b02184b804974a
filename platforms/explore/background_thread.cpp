#include "lightloom/platforms/explore/background_thread.hpp"

#include <csignal>
#include <system_error>

#include <pthread.h>

namespace lightloom::explore {

BackgroundThread::BackgroundThread(const std::function<void(BackgroundThread&)>& work) {
  // A thread inherits the signal mask of its creator.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  try {
    thread_ = std::thread(work, std::ref(*this));
  } catch (const std::system_error& error) {
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    throw std::system_error(error.code(), "cannot start a thread");
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

BackgroundThread::~BackgroundThread() {
  {
    const std::scoped_lock lock(mutex_);
    must_end_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

bool BackgroundThread::sleep_for(std::chrono::duration<double> time) {
  std::unique_lock lock(mutex_);
  return !wake_.wait_for(lock, time, [this] { return must_end_; });
}

}  // namespace lightloom::explore
