#pragma once

#include <cstddef>

#include "lightloom/platforms/explore/progress_line.hpp"

namespace lightloom::explore {

/// Shows how many of a sweep's runs are done, in a program with or without a ProgressLine of its own.
class ProgressBar {
 public:
  ProgressBar(std::size_t done, std::size_t total) : total_(total), phase_("sweeping", done, total) {}

  void show(std::size_t done) { phase_.set_done(done, total_); }

 private:
  std::size_t total_;
  scenario::Phase phase_;
  ProgressLine line_;
};

}  // namespace lightloom::explore
