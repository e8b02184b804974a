#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace lightloom::explore {

/// A thread that mostly sleeps, and takes none of the process's signals. The destructor wakes and joins it.
class BackgroundThread {
 public:
  explicit BackgroundThread(const std::function<void(BackgroundThread&)>& work);
  BackgroundThread(const BackgroundThread&) = delete;
  BackgroundThread& operator=(const BackgroundThread&) = delete;
  ~BackgroundThread();

  /// For the work to call. Returns false if the work must end.
  bool sleep_for(std::chrono::duration<double> time);

 private:
  std::mutex mutex_;
  std::condition_variable wake_;
  bool must_end_ = false;
  std::thread thread_;
};

}  // namespace lightloom::explore
